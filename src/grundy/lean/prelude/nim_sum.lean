def xors : List Int → Nat
  | [] => 0
  | a :: rest => a.toNat ^^^ xors rest

/-- `a ^ b ^ ...`, for numbers that are not negative. -/
def nim_sum (terms : List Int) : Int := xors terms

-- proofs

theorem xor_swap (a b c : Nat) : a ^^^ (b ^^^ c) = b ^^^ (a ^^^ c) := by ac_rfl

theorem xor_twice (a b : Nat) : a ^^^ (a ^^^ b) = b := by simp [← Nat.xor_assoc]

/-- For nim-sums whose terms differ only in order, and in pairs that cancel. -/
macro "cancel" : tactic => `(tactic|
  simp only [nim_sum, xors, Int.toNat_natCast, Int.toNat_zero, Nat.xor_zero, Nat.zero_xor,
    Nat.xor_assoc, Nat.xor_comm, xor_swap, xor_twice, Nat.xor_self])

theorem nim_natural (terms : List Int) : 0 ≤ nim_sum terms := by simp [nim_sum]

theorem nim_one (a : Int) : 0 ≤ a → nim_sum [a] = a := by
  simp only [nim_sum, xors, Nat.xor_zero]; omega

theorem nim_change (a b : Int) (rest : List Int) :
    0 ≤ a → 0 ≤ b → nim_sum (a :: rest) = nim_sum (b :: rest) → a = b := by
  intro _ _ same
  have := congrArg (· ^^^ xors rest) (Int.natCast_inj.1 same)
  simp [xors, Nat.xor_assoc] at this; omega

theorem nim_bits (terms : List Int) :
    All (fun a => 0 ≤ a ∧ a ≤ 1) terms → nim_sum terms = terms.sum % 2 := by
  induction terms with
  | nil => simp [nim_sum, xors]
  | cons a rest ih =>
    intro ⟨_, others⟩
    have sum := ih others
    simp only [nim_sum, xors, List.sum_cons] at *
    have left : a.toNat = 0 ∨ a.toNat = 1 := by omega
    have right : xors rest = 0 ∨ xors rest = 1 := by omega
    rcases left with l | l <;> rcases right with r | r <;> simp [l, r] <;> omega

theorem nim_lone (a : Int) (rest : List Int) :
    2 ≤ a → All (fun a => 0 ≤ a ∧ a ≤ 1) rest → 2 ≤ nim_sum (a :: rest) := by
  intro _ others
  have bits := nim_bits rest others
  have half : (a.toNat ^^^ xors rest) / 2 = _ := Nat.xor_div_two
  simp only [nim_sum, xors] at *
  rw [show xors rest / 2 = 0 by omega, Nat.xor_zero] at half; omega

theorem less_by_bit (i : Nat) : ∀ x y : Nat, x.testBit i = false → y.testBit i = true →
    (∀ j, i < j → x.testBit j = y.testBit j) → x < y := by
  induction i with
  | zero =>
    intro x y off on same
    have : x / 2 = y / 2 := Nat.eq_of_testBit_eq fun j => by
      simpa only [Nat.testBit_succ] using same (j + 1) (by omega)
    simp at off on; omega
  | succ i ih =>
    intro x y off on same
    rw [Nat.testBit_succ] at off on
    have := ih _ _ off on fun j _ => by simpa only [Nat.testBit_succ] using same (j + 1) (by omega)
    omega

theorem nim_top (terms : List Int) :
    1 ≤ nim_sum terms → ¬ All (fun a => a ≤ nim_sum [nim_sum terms, a]) terms := by
  intro positive all
  have top := Nat.testBit_log2 (n := xors terms) (by simp only [nim_sum] at positive; omega)
  have above : ∀ j, (xors terms).log2 < j → (xors terms).testBit j = false := fun j h =>
    Nat.testBit_lt_two_pow (Nat.lt_of_lt_of_le Nat.lt_log2_self (Nat.pow_le_pow_right (by omega) h))
  generalize (xors terms).log2 = i at top above
  have some : ∀ l, (xors l).testBit i = true → ∃ a ∈ l, a.toNat.testBit i = true := by
    intro l; induction l <;> simp [xors] <;> grind
  have ⟨a, member, bit⟩ := some terms top
  have large := (all_iff _ _).1 all a member
  have small : xors terms ^^^ a.toNat < a.toNat :=
    less_by_bit i _ _ (by simp [top, bit]) bit fun j h => by simp [above j h]
  simp only [nim_sum, xors, Int.toNat_natCast, Nat.xor_zero] at large; omega
