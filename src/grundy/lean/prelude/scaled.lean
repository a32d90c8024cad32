/-- `x` is `c` times a power of `b`. -/
def scaled (c b x : Int) : Prop := ∃ e : Nat, x = c * b ^ e

/-- The largest such number that is at most `x`, or 0 if there is none. -/
def high (c b x : Int) : Int :=
  if h : 1 ≤ c ∧ 2 ≤ b ∧ c ≤ x then if x / b < c then c else b * high c b (x / b) else 0
termination_by x.toNat
decreasing_by have := Int.ediv_lt_self_of_pos_of_ne_one (x := x) (y := b) (by omega) (by omega); omega

-- proofs

section
variable (c b : Int) (ok : 1 ≤ c ∧ 2 ≤ b)
include ok

theorem scaled_cases (x : Int) : scaled c b x ↔ x = c ∨ ∃ y, scaled c b y ∧ x = b * y := by
  constructor
  · rintro ⟨_ | e, rfl⟩
    · simp
    · exact .inr ⟨_, ⟨e, rfl⟩, by rw [Int.pow_succ]; ac_rfl⟩
  · rintro (rfl | ⟨_, ⟨e, rfl⟩, rfl⟩)
    · exact ⟨0, by simp⟩
    · exact ⟨e + 1, by rw [Int.pow_succ]; ac_rfl⟩

theorem doubled (y : Int) (positive : 0 ≤ y) : 2 * y ≤ b * y :=
  Int.mul_le_mul_of_nonneg_right ok.2 positive

theorem scaled_least (x : Int) : scaled c b x → c ≤ x := by
  rintro ⟨e, rfl⟩
  induction e with
  | zero => simp
  | succ e ih =>
    have := doubled c b ok (c * b ^ e) (by omega)
    rw [Int.pow_succ, ← Int.mul_assoc, Int.mul_comm _ b]; omega

theorem scaled_apart (x z : Int) (sx : scaled c b x) (sz : scaled c b z) (less : x < z) :
    b * x ≤ z := by
  have := scaled_least c b ok x sx
  rcases (scaled_cases c b ok z).1 sz with rfl | ⟨w, sw, rfl⟩
  · omega
  have least := scaled_least c b ok w sw
  refine Int.mul_le_mul_of_nonneg_left ?_ (by omega)
  rcases (scaled_cases c b ok x).1 sx with rfl | ⟨y, sy, e⟩
  · exact least
  have := scaled_least c b ok y sy
  have := doubled c b ok y (by omega)
  exact e ▸ scaled_apart y w sy sw (Int.lt_of_mul_lt_mul_left (e ▸ less) (by omega))
termination_by x.toNat
decreasing_by omega

theorem scaled_between (x z : Int) : scaled c b z → x < z → z < b * x → ¬ scaled c b x := by
  have := scaled_apart c b ok x z; grind

theorem scaled_multiple (x : Int) : scaled c b x → x ≠ c → x % b = 0 := by
  intro s _
  rcases (scaled_cases c b ok x).1 s with rfl | ⟨y, _, rfl⟩ <;> simp_all

theorem scaled_step (x z : Int) : b * x = z → z ≠ c → (scaled c b x ↔ scaled c b z) := by
  rintro rfl other
  rw [scaled_cases c b ok (b * x)]
  refine ⟨fun s => .inr ⟨x, s, rfl⟩, ?_⟩
  rintro (e | ⟨y, s, e⟩)
  · exact absurd e other
  · rwa [Int.eq_of_mul_eq_mul_left (by omega) e]

theorem remainders (m : Int) (rests : List Int) (closed : c % m ∈ rests ∧ ∀ r ∈ rests, r * b % m ∈ rests)
    (x : Int) : scaled c b x → x % m ∈ rests := by
  rintro ⟨e, rfl⟩
  induction e with
  | zero => simpa using closed.1
  | succ e ih =>
    have := closed.2 _ ih
    rwa [Int.mul_emod, Int.emod_emod, ← Int.mul_emod, Int.mul_assoc, ← Int.pow_succ] at this

theorem high_small (x : Int) : x < c → high c b x = 0 := by
  intro _; rw [high, dif_neg (by omega)]

theorem high_bounds (x : Int) :
    c ≤ x → scaled c b (high c b x) ∧ high c b x ≤ x ∧ x < b * high c b x := by
  fun_induction high c b x with
  | case1 x _ small =>
    have := (Int.ediv_lt_iff_lt_mul (by omega)).1 small
    exact fun _ => ⟨⟨0, by simp⟩, by omega, by rwa [Int.mul_comm]⟩
  | case2 x _ large ih =>
    have ⟨s, below, above⟩ := ih (by omega)
    have below := (Int.le_ediv_iff_mul_le (by omega)).1 below
    have above := (Int.ediv_lt_iff_lt_mul (by omega)).1 above
    rw [Int.mul_comm] at below above
    exact fun _ => ⟨(scaled_cases c b ok _).2 (.inr ⟨_, s, rfl⟩), below, above⟩
  | case3 => omega

theorem high_natural (x : Int) : 0 ≤ high c b x := by
  have := high_small c b ok x; have := high_bounds c b ok x
  have := scaled_least c b ok (high c b x); grind

theorem high_at_most (x : Int) : 0 ≤ x → high c b x ≤ x := by
  have := high_small c b ok x; have := high_bounds c b ok x; grind

theorem scaled_iff (x : Int) : scaled c b x ↔ c ≤ x ∧ high c b x = x := by
  have := high_bounds c b ok x; have := scaled_least c b ok x
  have := scaled_apart c b ok (high c b x) x; grind

theorem high_high (x : Int) : high c b (high c b x) = high c b x := by
  have := high_small c b ok x; have := high_small c b ok 0; have := high_bounds c b ok x
  have := scaled_iff c b ok (high c b x); grind

theorem high_apart (x z : Int) : high c b x < high c b z → b * high c b x ≤ high c b z := by
  have := high_small c b ok x; have := high_small c b ok z; have := high_natural c b ok x
  have := high_bounds c b ok x; have := high_bounds c b ok z
  have := scaled_apart c b ok (high c b x) (high c b z); grind

end
