"""Opening an ONNX graph."""

import onnxruntime


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    """A session on the CPU that starts no thread of its own, so the process stays safe to fork."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
