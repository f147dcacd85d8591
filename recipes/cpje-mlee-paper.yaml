# The paper's model, with BioBERT and Stanza. Not run: see model_cards/cpje-mlee-paper.md.
# It needs: pip install stanza && python -c "import stanza; stanza.download('en', package='genia')"
model_type: cpje
encoder: dmis-lab/biobert-base-cased-v1.2
dataset: mlee

config:
  use_pos_tags: true
  use_gcn: true
  use_attention: true
  fusion: lstm
  loss: dice
  stanza_package: genia
  dropout: 0.3
  piece_dropout: 0.0
  entity_hint_rate: 0.0
  # The paper's role classifier is `linear`, which cannot prefer one argument for one trigger and
  # another for the next.
  pair_classifier: contextual
  # The paper has no residual path. Without one, a run with AdamW and a small encoder learnt no
  # trigger at all.
  attention_residual: true

optim: sgd
learning_rate: 0.01
head_learning_rate: 0.01
lr_scheduler_type: constant
num_train_epochs: 50
per_device_train_batch_size: 8
