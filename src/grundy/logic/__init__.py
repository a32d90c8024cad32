"""First-order statements about integers, and the procedures that decide them."""
