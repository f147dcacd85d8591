# The model that ships in the package. Its settings were chosen with `--train_splits train`.
model_type: cpje
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: mlee
train_splits: [train, validation]
# Any of their abstracts that MLEE has, in whichever split, are dropped.
auxiliary: [cg13@train+validation, pc13@train+validation]
auxiliary_share: [2.0, 0.8]
final_epochs: 1
license: cc-by-nc-sa-4.0
save_half: true

config:
  entity_hint_rate: 0.4
  temperature: 1.5
  event_threshold: 0.35
  modifier_threshold: 0.3

# Dropout inside attention would rule out the CPU's fused attention kernel.
encoder_config:
  attention_probs_dropout_prob: 0.0

num_train_epochs: 11
per_device_train_batch_size: 16
learning_rate: 3.5e-4
head_learning_rate: 1.5e-3
layer_decay: 0.9
warmup_steps: 0.05
weight_decay: 0.01
freeze_embeddings: true
average_last: 2
