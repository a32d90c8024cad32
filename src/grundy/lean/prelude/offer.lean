mutual
/-- The player to move wins. `misere` says whether one who cannot move wins. -/
inductive Win {α : Type} (misere : Bool) (M : α → List α → Prop) : α → Prop
  | stuck {p} : misere = true → (∀ o, ¬ M p o) → Win misere M p
  | move {p o} : M p o → (∀ q, q ∈ o → Lose misere M q) → Win misere M p
/-- The player to move loses. -/
inductive Lose {α : Type} (misere : Bool) (M : α → List α → Prop) : α → Prop
  | all {p} : (misere = true → ∃ o, M p o) → (∀ o, M p o → Choice misere M o) → Lose misere M p
/-- The player who is offered these positions can choose one and win. -/
inductive Choice {α : Type} (misere : Bool) (M : α → List α → Prop) : List α → Prop
  | pick {o q} : q ∈ o → Win misere M q → Choice misere M o
end

-- proofs

theorem offer_law_of {α : Type} (misere : Bool) (M : α → List α → Prop) (D L : α → Prop)
    (size : α → Size)
    (safe : ∀ p o, D p → M p o → All (fun q => D q ∧ Less (size q) (size p)) o)
    (outward : ∀ p o, D p → M p o → L p → ¬ All L o)
    (inward : ∀ p, D p → ¬ L p → (∃ o, M p o ∧ All L o) ∨ (misere = true ∧ ∀ o, ¬ M p o))
    (movable : misere = true → ∀ p, D p → L p → ∃ o, M p o) :
    ∀ p, D p → (Lose misere M p ↔ L p) ∧ (Win misere M p ↔ ¬ L p) := by
  simp only [all_iff] at safe outward inward
  refine by_size size fun p ih d => ?_
  have next := fun o (m : M p o) q (h : q ∈ o) => ih q (safe p o d m q h).2 (safe p o d m q h).1
  refine ⟨⟨fun l => Classical.byContradiction fun n => ?_, fun l => ?_⟩, fun w l => ?_, fun n => ?_⟩
  · cases l with
    | all some every =>
      rcases inward p d n with ⟨o, m, l⟩ | ⟨e, none⟩
      · cases every o m with
        | pick h w => exact (next o m _ h).2.1 w (l _ h)
      · exact (some e).elim none
  · refine .all (movable · p d l) fun o m => ?_
    have ⟨q, h, n⟩ : ∃ q, q ∈ o ∧ ¬ L q := by simpa using outward p o d m l
    exact .pick h ((next o m q h).2.2 n)
  · cases w with
    | stuck e none => exact (movable e p d l).elim none
    | move m lost => exact outward p _ d m l fun q h => (next _ m q h).1.1 (lost q h)
  · rcases inward p d n with ⟨o, m, l⟩ | ⟨e, none⟩
    · exact .move m fun q h => (next o m q h).1.2 (l q h)
    · exact .stuck e none
