/-- `x.bit_count()`: the number of ones in binary. -/
def bit_count (x : Int) : Int := if 1 ≤ x then bit_count (x / 2) + x % 2 else 0
termination_by x.toNat
decreasing_by omega

-- proofs

theorem bit_count_natural (a : Int) : 0 ≤ bit_count a := by
  fun_induction bit_count a <;> omega

theorem bit_half (a b : Int) : 0 ≤ b → a = b / 2 → bit_count a + b % 2 = bit_count b := by
  rintro _ rfl
  if h : b = 0 then simp [h] else rw [bit_count.eq_1 b]; omega

theorem bit_next (a b : Int) : 0 ≤ a → a % 2 = 0 → a + 1 = b → bit_count a + 1 = bit_count b := by
  have := bit_half (a / 2) a; have := bit_half (a / 2) b; omega
