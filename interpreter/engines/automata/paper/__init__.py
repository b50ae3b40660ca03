"""The procedures of Rivest and Schapire (1987). Section numbers are those of their paper."""
