"""What batched code calls. Every function takes columns, and treats each row alone."""
