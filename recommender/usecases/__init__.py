"""What the product does. The command line, the daemon and the web inbox all call these."""
