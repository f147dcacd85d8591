# GMAM on CCKS 2019, on a CPU. Build the corpus first, from the competition's file:
#   bioevents data ccks2019 --source event_type_entity_extract_train.csv
# With Stanza's Chinese models, add `--config use_pos_tags=true use_entity_tags=true`.
model_type: gmam
encoder: google-bert/bert-base-chinese
dataset: ccks2019
# The frozen encoder reads each text once, and its states take this much memory.
cache_gigabytes: 7.5

config:
  encoder_layers: 4
  unit: clause
  max_words: 256
  stanza_language: zh-hans
  context_size: 192
  gru_size: 96
  absent_type_rate: 0.1

num_train_epochs: 7
per_device_train_batch_size: 32
head_learning_rate: 4.0e-3
warmup_steps: 0.03
weight_decay: 0.01
