"""The encoders on a CPU, converted for OpenVINO."""
