mutual
/-- The player to move wins. `misere` says whether one who cannot move wins. -/
inductive Win {α : Type} (misere : Bool) (M : α → α → Prop) : α → Prop
  | stuck {p} : misere = true → (∀ q, ¬ M p q) → Win misere M p
  | move {p q} : M p q → Lose misere M q → Win misere M p
/-- The player to move loses. -/
inductive Lose {α : Type} (misere : Bool) (M : α → α → Prop) : α → Prop
  | all {p} : (misere = true → ∃ q, M p q) → (∀ q, M p q → Win misere M q) → Lose misere M p
end

-- proofs

theorem law_of {α : Type} (misere : Bool) (M : α → α → Prop) (D L : α → Prop) (size : α → Size)
    (safe : ∀ p q, D p → M p q → D q ∧ Less (size q) (size p))
    (outward : ∀ p q, D p → M p q → L p → ¬ L q)
    (inward : ∀ p, D p → ¬ L p → (∃ q, M p q ∧ L q) ∨ (misere = true ∧ ∀ q, ¬ M p q))
    (movable : misere = true → ∀ p, D p → L p → ∃ q, M p q) :
    ∀ p, D p → (Lose misere M p ↔ L p) ∧ (Win misere M p ↔ ¬ L p) := by
  refine by_size size fun p ih d => ?_
  have next := fun q (m : M p q) => ih q (safe p q d m).2 (safe p q d m).1
  refine ⟨⟨fun l => Classical.byContradiction fun n => ?_, fun l => ?_⟩, fun w l => ?_, fun n => ?_⟩
  · cases l with
    | all some every =>
      rcases inward p d n with ⟨q, m, l⟩ | ⟨e, none⟩
      · exact (next q m).2.1 (every q m) l
      · exact (some e).elim none
  · exact .all (movable · p d l) fun q m => (next q m).2.2 (outward p q d m l)
  · cases w with
    | stuck e none => exact (movable e p d l).elim none
    | move m lost => exact outward p _ d m l ((next _ m).1.1 lost)
  · rcases inward p d n with ⟨q, m, l⟩ | ⟨e, none⟩
    · exact .move m ((next q m).1.2 l)
    · exact .stuck e none
