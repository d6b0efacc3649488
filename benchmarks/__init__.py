"""Speed, evidence and scaling, each against its baseline. Run `make bench` when idle."""
