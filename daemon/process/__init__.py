"""The running program around the cycle: scheduler, signals, systemd and the model's process."""
