"""One attention model of everyday events, which knows verbs and participants by their meaning."""
