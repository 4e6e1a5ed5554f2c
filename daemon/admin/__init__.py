"""What an operator does by command: backups, the doctor, members and installation."""
