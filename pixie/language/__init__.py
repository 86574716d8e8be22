"""The models: the sentence encoder, perception and Ollama."""
