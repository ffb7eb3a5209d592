"""A small pretrained encoder that gives each word a state, in int8 on ONNX Runtime.

Only `network`, `export` and `training` need PyTorch, and nothing imports them at run time.
"""
