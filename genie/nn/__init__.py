"""What all networks share: devices, padding, a BiLSTM and published checkpoints."""
