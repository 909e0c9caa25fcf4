"""OpenHW's CVA6."""
