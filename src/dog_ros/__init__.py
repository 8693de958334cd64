"""What nodes share: message conversion, QoS, parameters and frame lookup."""
