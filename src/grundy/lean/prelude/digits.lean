/-- The number of digits of `x` in base `b`. In base 2, it is `x.bit_length()`. -/
def digits (b x : Int) : Int := if h : 1 ≤ x ∧ 2 ≤ b then digits b (x / b) + 1 else 0
termination_by x.toNat
decreasing_by have := Int.ediv_lt_self_of_pos_of_ne_one (x := x) (y := b) (by omega) (by omega); omega

-- proofs

theorem digits_natural (b : Int) (_ : 2 ≤ b) (a : Int) : 0 ≤ digits b a := by
  fun_induction digits b a <;> omega

theorem digits_half (b : Int) (_ : 2 ≤ b) (a x : Int) :
    1 ≤ x → a = x / b → digits b a + 1 = digits b x := by
  rintro _ rfl
  rw [digits.eq_1 b x, dif_pos (by omega)]
