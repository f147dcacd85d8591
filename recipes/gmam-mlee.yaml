# GMAM on MLEE's subjects, on a CPU. For your own table, add `--dataset <file>.csv`.
model_type: gmam
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: mlee-subjects

config:
  max_words: 48
  context_size: 96
  gru_size: 48
  subject_threshold: 0.2

num_train_epochs: 6
# An example is a whole abstract, with all of its event types.
per_device_train_batch_size: 1
head_learning_rate: 7.0e-3
warmup_steps: 0.03
weight_decay: 0.01
