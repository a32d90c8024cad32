/-- The number of factors 2 in `x`, and 0 at 0. Elsewhere it is `(x & -x).bit_length() - 1`. -/
def twos (x : Int) : Int := if x ≠ 0 ∧ x % 2 = 0 then twos (x / 2) + 1 else 0
termination_by x.natAbs
decreasing_by omega

-- proofs

theorem twos_natural (a : Int) : 0 ≤ twos a := by
  fun_induction twos a <;> omega

theorem twos_odd (a : Int) : a % 2 = 1 → twos a = 0 := by
  rw [twos]; omega

theorem twos_even (a : Int) : 1 ≤ a → a % 2 = 0 → 1 ≤ twos a := by
  have := twos_natural (a / 2); rw [twos]; omega

theorem twos_positive (a : Int) : 1 ≤ twos a → a % 2 = 0 := by
  have := twos_odd a; omega

theorem twos_double (a b : Int) : 1 ≤ a → 2 * a = b → twos a + 1 = twos b := by
  rintro _ rfl
  rw [twos.eq_1 (2 * a), show 2 * a / 2 = a by omega]; omega
