/-- `x & -x`: the largest power of 2 that divides `x`, and 0 at 0. -/
def low (x : Int) : Int := if x = 0 then 0 else if x % 2 = 1 then 1 else 2 * low (x / 2)
termination_by x.natAbs
decreasing_by omega

-- proofs

theorem low_cases (x : Int) :
    x = 0 ∧ low x = 0 ∨ x % 2 = 1 ∧ low x = 1 ∨ x ≠ 0 ∧ x % 2 = 0 ∧ low x = 2 * low (x / 2) := by
  rw [low]; omega

theorem low_bounds (a : Int) : 0 ≤ low a ∧ (1 ≤ a → 1 ≤ low a) ∧ (0 ≤ a → low a ≤ a) := by
  fun_induction low a <;> omega

theorem low_natural (a : Int) : 0 ≤ low a := (low_bounds a).1
theorem low_positive (a : Int) : 1 ≤ a → 1 ≤ low a := (low_bounds a).2.1
theorem low_at_most (a : Int) : 0 ≤ a → low a ≤ a := (low_bounds a).2.2

theorem low_odd (a : Int) : a % 2 = 1 → low a = 1 := by
  have := low_cases a; omega

theorem low_even (a : Int) : 1 ≤ a → a % 2 = 0 → 2 ≤ low a := by
  have := low_cases a; have := low_positive (a / 2); omega

theorem low_double (a b : Int) : 2 * a = b → 2 * low a = low b := by
  rintro rfl
  have half := low_cases (2 * a)
  rw [show 2 * a / 2 = a by omega] at half
  have := low_cases a; omega

theorem low_low (a : Int) : low (low a) = low a := by
  fun_induction low a with
  | case1 => simp [low]
  | case2 => simp [low]
  | case3 x _ _ ih => rw [← low_double _ _ rfl, ih]

theorem low_apart (a b : Int) : low a < low b → 2 * low a ≤ low b := by
  have := low_cases a; have := low_cases b; have := low_natural a; have := low_natural (a / 2)
  if h : a ≠ 0 ∧ a % 2 = 0 then have := low_apart (a / 2) (b / 2); grind else grind
termination_by a.natAbs
decreasing_by omega

theorem low_add (a b c : Int) : 1 ≤ a → 1 ≤ b → a + b = c →
    low a = low b ∧ low a < low c ∨ low a < low b ∧ low c = low a ∨ low b < low a ∧ low c = low b := by
  intro pa pb _
  rcases Int.emod_two_eq a with ra | ra <;> rcases Int.emod_two_eq b with rb | rb
  · have := low_add (a / 2) (b / 2) (c / 2) (by omega) (by omega) (by omega)
    rw [← low_double (a / 2) a (by omega), ← low_double (b / 2) b (by omega),
      ← low_double (c / 2) c (by omega)]
    grind
  · have := low_even a pa ra; have := low_odd b rb; have := low_odd c (by omega); grind
  · have := low_odd a ra; have := low_even b pb rb; have := low_odd c (by omega); grind
  · have := low_odd a ra; have := low_odd b rb; have := low_even c (by omega) (by omega); grind
termination_by a.natAbs
decreasing_by omega

theorem low_equal (a b c : Int) : 1 ≤ a → 1 ≤ b → 1 ≤ c → a + b = c ∨ a + c = b ∨ b + c = a →
    low a = low b → low a < low c := by
  have := low_add a b c; have := low_add a c b; have := low_add b c a; grind

theorem low_unequal (a b c : Int) : 1 ≤ a → 1 ≤ b → 1 ≤ c → a + b = c ∨ a + c = b ∨ b + c = a →
    low a < low b → low a = low c := by
  have := low_add a b c; have := low_add a c b; have := low_add b c a; grind
