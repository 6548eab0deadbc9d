"""What every puzzle shares. Imports nothing else of ours."""
