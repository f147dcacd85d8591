# KECI on BioRelEx, on a CPU.
# It needs a knowledge base in ./knowledge/: see docs/knowledge.md.
model_type: keci
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: biorelex

config:
  symmetric: true

# Dropout inside attention would rule out the CPU's fused attention kernel.
encoder_config:
  attention_probs_dropout_prob: 0.0

num_train_epochs: 8
per_device_train_batch_size: 16
learning_rate: 3.0e-4
head_learning_rate: 1.0e-3
layer_decay: 0.9
warmup_steps: 0.06
weight_decay: 0.01
freeze_embeddings: true
