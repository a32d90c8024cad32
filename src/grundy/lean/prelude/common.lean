-- proofs

def All {α : Type} (P : α → Prop) : List α → Prop
  | [] => True
  | a :: rest => P a ∧ All P rest

theorem all_iff {α : Type} (P : α → Prop) (l : List α) : All P l ↔ ∀ a ∈ l, P a := by
  induction l <;> simp_all [All]

abbrev Size := Int × Int × Int

/-- Some entry falls from 0 or more, and none before it rises. -/
def Less : Size → Size → Prop
  | (a, b, c), (x, y, z) => a < x ∧ 0 ≤ x ∨ a ≤ x ∧ (b < y ∧ 0 ≤ y ∨ b ≤ y ∧ c < z ∧ 0 ≤ z)

theorem by_size {α : Type} (size : α → Size) {P : α → Prop}
    (step : ∀ p, (∀ q, Less (size q) (size p) → P q) → P p) (p : α) : P p :=
  step p fun q _ => by_size size step q
termination_by (((size p).1 + 1).toNat, ((size p).2.1 + 1).toNat, ((size p).2.2 + 1).toNat)
decreasing_by
  rename_i less
  revert less
  rcases size p with ⟨x, y, z⟩
  rcases size q with ⟨a, b, c⟩
  simp only [Less, Prod.lex_def]
  omega

theorem moved {α β : Type} {M : α → β → Prop} {p : α} {q r : β} (move : M p q) (same : q = r) :
    M p r := same ▸ move

/-- Unfold the definitions. What is left is linear arithmetic. -/
macro "finish " unfold:tactic : tactic => `(tactic|
  ((try $unfold:tactic) <;> grind (splits := 2000) (gen := 1000) +splitImp -ring -linarith -ac))
