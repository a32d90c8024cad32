/-- Pieces that lie side by side. -/
inductive Pieces (α : Type)
  | none
  | one (p : α)
  | both (a b : Pieces α)

def Pieces.of {α : Type} : List α → Pieces α
  | [] => .none
  | [p] => .one p
  | p :: rest => .both (.one p) (.of rest)

/-- A move in one of the pieces puts what it leaves in that piece's place. -/
inductive Step {α : Type} (M : α → List α → Prop) : Pieces α → Pieces α → Prop
  | one {p o} : M p o → Step M (.one p) (.of o)
  | left {a a' b} : Step M a a' → Step M (.both a b) (.both a' b)
  | right {a b b'} : Step M b b' → Step M (.both a b) (.both a b')

-- proofs

section
variable {α : Type} {M : α → List α → Prop}

/-- Lost pieces drop out, and two equal ones cancel. -/
def Lost (L : α → Prop) : List α → Prop
  | [] => True
  | a :: rest => L a ∧ Lost L rest ∨ rest = [a]

def Won (L : α → Prop) : List α → Prop
  | [] => False
  | a :: rest => ¬ L a ∧ Lost L rest ∨ L a ∧ Won L rest

abbrev Ends (M : α → List α → Prop) := Acc fun after before => Step M before after

theorem lose_iff {a} : Lose false (Step M) a ↔ ∀ b, Step M a b → Win false (Step M) b :=
  ⟨fun | .all _ every => every, .all nofun⟩

theorem win_iff {a} : Win false (Step M) a ↔ ∃ b, Step M a b ∧ Lose false (Step M) b :=
  ⟨fun | .move m l => ⟨_, m, l⟩, fun ⟨_, m, l⟩ => .move m l⟩

theorem not_both {a} (ends : Ends M a) : Win false (Step M) a → ¬ Lose false (Step M) a := by
  induction ends with
  | intro a _ ih =>
    intro w l
    have ⟨b, m, lost⟩ := win_iff.1 w
    exact ih b m (lose_iff.1 l b m) lost

theorem beside {a} (first : Ends M a) : ∀ {b}, Ends M b → Ends M (.both a b) ∧
    (Lose false (Step M) a → Lose false (Step M) b → Lose false (Step M) (.both a b)) ∧
    (Win false (Step M) a → Lose false (Step M) b → Win false (Step M) (.both a b)) ∧
    (Lose false (Step M) a → Win false (Step M) b → Win false (Step M) (.both a b)) := by
  induction first with
  | intro a _ left =>
    intro b second
    induction second with
    | intro b later right =>
      have left := fun a' m => left a' m (.intro b later)
      refine ⟨.intro _ fun c m => ?_, fun la lb => lose_iff.2 fun c m => ?_, ?_, ?_⟩
      · cases m with
        | left m => exact (left _ m).1
        | right m => exact (right _ m).1
      · cases m with
        | left m => exact (left _ m).2.2.1 (lose_iff.1 la _ m) lb
        | right m => exact (right _ m).2.2.2 la (lose_iff.1 lb _ m)
      · exact fun w lb => have ⟨_, m, l⟩ := win_iff.1 w; .move (.left m) ((left _ m).2.1 l lb)
      · exact fun la w => have ⟨_, m, l⟩ := win_iff.1 w; .move (.right m) ((right _ m).2.1 la l)

theorem copying {a} (ends : Ends M a) : Lose false (Step M) (.both a a) := by
  induction ends with
  | intro a _ ih =>
    refine lose_iff.2 fun c m => ?_
    cases m with
    | left m => exact .move (.right m) (ih _ m)
    | right m => exact .move (.left m) (ih _ m)

def Judged (M : α → List α → Prop) (a : Pieces α) (lost won : Prop) : Prop :=
  Ends M a ∧ (lost → Lose false (Step M) a) ∧ (won → Win false (Step M) a)

theorem judged (L : α → Prop) (o : List α) (each : ∀ q ∈ o, Judged M (.one q) (L q) (¬ L q)) :
    Judged M (.of o) (Lost L o) (Won L o) := by
  induction o with
  | nil => exact ⟨.intro _ nofun, fun _ => lose_iff.2 nofun, nofun⟩
  | cons p rest ih =>
    have ⟨ends, lost, won⟩ := each p (by simp)
    have ⟨ends', lost', won'⟩ := ih fun q h => each q (by simp [h])
    cases rest with
    | nil => exact ⟨ends, by simpa [Lost, Pieces.of] using lost, by simpa [Lost, Won, Pieces.of] using won⟩
    | cons q rest =>
      have ⟨all, neither, first, second⟩ := beside ends ends'
      refine ⟨all, ?_, ?_⟩
      · rintro (⟨a, b⟩ | same)
        · exact neither (lost a) (lost' b)
        · cases same; exact copying ends
      · rintro (⟨a, b⟩ | ⟨a, b⟩)
        · exact first (won a) (lost' b)
        · exact second (lost a) (won' b)

theorem split_law_of (M : α → List α → Prop) (D L : α → Prop) (size : α → Size)
    (safe : ∀ p o, D p → M p o → All (fun q => D q ∧ Less (size q) (size p)) o)
    (outward : ∀ p o, D p → M p o → L p → Won L o)
    (inward : ∀ p, D p → ¬ L p → (∃ o, M p o ∧ Lost L o) ∨ (false = true ∧ ∀ o, ¬ M p o)) :
    ∀ p, D p → (Lose false (Step M) (.one p) ↔ L p) ∧ (Win false (Step M) (.one p) ↔ ¬ L p) := by
  simp only [all_iff] at safe
  have main : ∀ p, D p → Judged M (.one p) (L p) (¬ L p) := by
    refine by_size size fun p ih d => ?_
    have next := fun o (m : M p o) =>
      judged L o fun q h => ih q (safe p o d m q h).2 (safe p o d m q h).1
    refine ⟨.intro _ fun | _, .one m => (next _ m).1, fun l => ?_, fun n => ?_⟩
    · exact lose_iff.2 fun | _, .one m => (next _ m).2.2 (outward p _ d m l)
    · have ⟨o, m, l⟩ := (inward p d n).resolve_right (by simp)
      exact .move (.one m) ((next o m).2.1 l)
  intro p d
  have ⟨ends, lost, won⟩ := main p d
  exact ⟨⟨fun l => Classical.byContradiction fun n => not_both ends (won n) l, lost⟩,
    fun w l => not_both ends w (lost l), won⟩

end
