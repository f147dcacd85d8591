# Att-MAM with AIMed as its main task, on a CPU. For a baseline, add `--config variant=stm`.
model_type: multitask_relation
# Vectors are trained on the training text. A word2vec file or a Hub id can stand here.
encoder: word2vec
dataset: aimed
validation_share: 0.2
auxiliary: [bioinfer, chemprot, ddi2011]
auxiliary_share: [1.0]

config:
  # On AIMed's validation documents this suits both STM and Att-MAM better than the default.
  relation_threshold: 0.2

optim: rmsprop
optim_args: alpha=0.9
num_train_epochs: 10
patience: 4
per_device_train_batch_size: 32
head_learning_rate: 6.0e-3
freeze_embeddings: true
