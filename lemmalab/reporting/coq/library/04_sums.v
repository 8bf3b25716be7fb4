(* Indices count from 1. Of a vector of size d, only the entries 1, ..., d matter. *)
Notation vector := (nat -> R).

Notation matrix := (nat -> nat -> R).

(* [over op none low high f] joins f low, ..., f high by [op]. It is [none] if high < low. *)
Fixpoint joined (op : R -> R -> R) (low more : nat) (f : nat -> R) :=
  match more with O => f low | S m => op (joined op low m f) (f (S m + low)%nat) end.
Definition over op (none : R) (low high : nat) f :=
  if (low <=? high)%nat then joined op low (high - low) f else none.

Notation sum := (over Rplus 0).

Notation product := (over Rmult 1).

Notation maximum := (over Rmax 0).

Notation minimum := (over Rmin 0).

(* The identity matrix, of any size. *)
Definition Id (i j : nat) := if (i =? j)%nat then 1 else 0.

(* Sums, products and maxima, by induction on the upper end. *)
Lemma over_none op none low high f : (high < low)%nat -> over op none low high f = none.
Proof. unfold over. now intros ->%Nat.leb_gt. Qed.

Lemma over_one op none low f : over op none low low f = f low.
Proof. unfold over. now rewrite Nat.leb_refl, Nat.sub_diag. Qed.

Lemma over_last op none low high f : (low <= high)%nat ->
  over op none low (S high) f = op (over op none low high f) (f (S high)).
Proof.
  intro H. unfold over. rewrite !leb_correct, Nat.sub_succ_l by lia. simpl. do 2 f_equal. lia.
Qed.

Lemma over_split op none low high f before : high = S before -> (low <= before)%nat ->
  over op none low high f = op (over op none low before f) (f high).
Proof. intros ->. apply over_last. Qed.

Lemma range_ind low (P : nat -> Prop) : (forall high, (high < low)%nat -> P high) -> P low ->
  (forall high, (low <= high)%nat -> P high -> P (S high)) -> forall high, P high.
Proof. intros A B C high. destruct (le_lt_dec low high) as [L|]; [induction L|]; auto. Qed.
Ltac by_range low high := induction high as [high Out| |high In IH] using (range_ind low);
  [rewrite ?over_none by exact Out | rewrite ?over_one | rewrite ?over_last by exact In].

Lemma over_ext op none low high f g : (forall i, (low <= i <= high)%nat -> f i = g i) ->
  over op none low high f = over op none low high g.
Proof. by_range low high; intro E; rewrite ?IH, ?E; auto; try lia. intros; apply E; lia. Qed.

Lemma over_ends op none f {a b c d : nat} : a = c -> b = d -> over op none a b f = over op none c d f.
Proof. congruence. Qed.

Lemma over_all op none low high f (P : R -> Prop) : (forall a b, P a -> P b -> P (op a b)) ->
  (low <= high)%nat \/ P none -> (forall i, (low <= i <= high)%nat -> P (f i)) ->
  P (over op none low high f).
Proof.
  intro C. by_range low high; intros N E; [destruct N; [lia | trivial] | auto |].
  apply C; [apply IH; auto; intros|]; apply E; lia.
Qed.

Lemma peel_last op none low high f : (forall a, op none a = a) -> (1 <= high)%nat ->
  (low <= high)%nat -> over op none low high f = op (over op none low (high - 1) f) (f high).
Proof.
  intros U H [L| ->]%Nat.lt_eq_cases; [|rewrite over_one, over_none by lia; auto].
  destruct high; [lia|]. simpl Nat.sub. rewrite Nat.sub_0_r. apply over_last. lia.
Qed.

Lemma peel_first op none low high f : (forall a, op none a = a) ->
  (forall a b c, op (op a b) c = op (op a c) b) -> (low <= high)%nat ->
  over op none low high f = op (over op none (low + 1) high f) (f low).
Proof.
  intros U C L. rewrite Nat.add_1_r. induction L; [rewrite over_one, over_none; auto|].
  rewrite over_last, IHL, C by trivial. f_equal. destruct (Nat.eq_dec m low) as [->|].
  - rewrite over_one, over_none; auto.
  - rewrite over_last by lia. trivial.
Qed.

Lemma plus_swap a b c : a + b + c = a + c + b.
Proof. ring. Qed.

Lemma times_swap a b c : a * b * c = a * c * b.
Proof. ring. Qed.

Lemma by_induction low high (P : nat -> Prop) : (1 <= high)%nat -> ((low <= high)%nat -> P low) ->
  (forall k, (low <= k <= high - 1)%nat -> P k -> P (k + 1)%nat) ->
  forall k, (low <= k <= high)%nat -> P k.
Proof.
  intros _ B N k [L H]. induction L; [auto|]. rewrite <- Nat.add_1_r. apply N; [|apply IHL]; lia.
Qed.

Lemma each_one {low} (P : nat -> Prop) : P low -> forall i, (low <= i <= low)%nat -> P i.
Proof. intros H i I. now replace i with low by lia. Qed.

Lemma each_next {low high} (P : nat -> Prop) : (forall i, (low <= i <= high)%nat -> P i) -> P (S high) ->
  forall i, (low <= i <= S high)%nat -> P i.
Proof. intros H L i I. destruct (Nat.eq_dec i (S high)) as [->|]; [|apply H; lia]; trivial. Qed.

(* [headed a (headed b rest)] has the entries a, b, and then those of rest. *)
Definition headed {T} (a : T) (rest : nat -> T) i := match i with S (S k) => rest (S k) | _ => a end.

Lemma sum_plus {low high f g a b} : sum low high f = a -> sum low high g = b ->
  sum low high (fun i => f i + g i) = a + b.
Proof. intros <- <-. by_range low high; lra. Qed.

Lemma sum_times low high c f : sum low high (fun i => c * f i) = c * sum low high f.
Proof. by_range low high; rewrite ?IH; ring. Qed.

Lemma sum_constant low high c : sum low high (fun _ => c) = c * INR (high + 1 - low).
Proof.
  by_range low high; [replace (high + 1 - low)%nat with O by lia
    | replace (low + 1 - low)%nat with 1%nat by lia
    | replace (S high + 1 - low)%nat with (S (high + 1 - low)) by lia]; rewrite ?S_INR; cbn [INR]; lra.
Qed.

Lemma sum_linear low high a b f g h : (forall i, (low <= i <= high)%nat -> h i = a * f i + b * g i) ->
  sum low high h = a * sum low high f + b * sum low high g.
Proof. intro E. rewrite (over_ext _ _ _ _ _ _ E). apply sum_plus; apply sum_times. Qed.

Lemma sum_scaled low high a f h : (forall i, (low <= i <= high)%nat -> h i = a * f i) ->
  sum low high h = a * sum low high f.
Proof. intro E. rewrite (over_ext _ _ _ _ _ _ E). apply sum_times. Qed.

Lemma sum_zero low high f : (forall i, (low <= i <= high)%nat -> f i = 0) -> sum low high f = 0.
Proof. intro E. rewrite (sum_scaled _ _ 0 f); [|intros; rewrite E]; trivial; ring. Qed.

Lemma sum_swap a b c d (f : matrix) :
  sum a b (fun i => sum c d (fun j => f i j)) = sum c d (fun j => sum a b (fun i => f i j)).
Proof.
  by_range a b; symmetry; [apply sum_zero | apply over_ext |
    rewrite IH, <- (sum_plus eq_refl eq_refl); apply over_ext];
  intros; now rewrite ?over_one, ?over_last, ?over_none by trivial.
Qed.

Lemma sum_out a b c d (u : vector) (g : matrix) f :
  (forall i, (a <= i <= b)%nat -> f i = u i * sum c d (g i)) ->
  sum a b f = sum c d (fun j => sum a b (fun i => u i * g i j)).
Proof. intro E. rewrite <- sum_swap. apply over_ext. intros. rewrite sum_times. auto. Qed.

Lemma sum_le low high f g : (forall i, (low <= i <= high)%nat -> f i <= g i) ->
  sum low high f <= sum low high g.
Proof.
  by_range low high; intro E; [lra | auto |]. apply Rplus_le_compat; [apply IH; intros|]; apply E; lia.
Qed.

Lemma abs_sum low high f : Rabs (sum low high f) <= sum low high (fun i => Rabs (f i)).
Proof. by_range low high; [rewrite Rabs_R0 | | apply (Rle_trans _ _ _ (Rabs_triang _ _))]; lra. Qed.

Lemma termwise low high f : (forall i, (low <= i <= high)%nat -> 0 <= f i) -> 0 <= sum low high f.
Proof. apply over_all; [apply Rplus_le_le_0_compat | right; lra]. Qed.

Lemma one_term low high f : (forall i, (low <= i <= high)%nat -> 0 <= f i) ->
  forall k, (low <= k <= high)%nat -> f k <= sum low high f.
Proof.
  by_range low high; intros E k K; [lia | replace k with low by lia; lra |].
  assert (F : forall i, (low <= i <= high)%nat -> 0 <= f i) by (intros; apply E; lia).
  pose proof (termwise _ _ _ F). pose proof (E (S high) ltac:(lia)).
  destruct (Nat.eq_dec k (S high)) as [->|]; [|pose proof (IH F k ltac:(lia))]; lra.
Qed.

Lemma Id_same i : Id i i = 1.
Proof. unfold Id. now rewrite Nat.eqb_refl. Qed.

Lemma Id_other i j : i <> j -> Id i j = 0.
Proof. unfold Id. now intros ->%Nat.eqb_neq. Qed.

Lemma Id_flip i j : Id i j = Id j i.
Proof. unfold Id. now rewrite Nat.eqb_sym. Qed.

Lemma sum_pick low high k f : (low <= k <= high)%nat -> sum low high (fun i => Id k i * f i) = f k.
Proof.
  by_range low high; intro K; [lia | replace k with low by lia; rewrite Id_same; ring |].
  destruct (Nat.eq_dec k (S high)) as [->|]; [rewrite Id_same, sum_zero | rewrite IH, Id_other];
    try lia; intros; rewrite ?Id_other by lia; ring.
Qed.

Lemma largest low high f : (low <= high)%nat ->
  (forall i, (low <= i <= high)%nat -> f i <= maximum low high f) /\
  exists k, (low <= k <= high)%nat /\ maximum low high f = f k.
Proof.
  intro L. split; [|apply over_all; eauto; intros; now apply Rmax_case].
  induction L; intros i K; [rewrite over_one; replace i with low by lia; lra|].
  rewrite over_last by trivial. destruct (Nat.eq_dec i (S m)) as [->|]; [apply Rmax_r|].
  apply (fun H => Rle_trans _ _ _ H (Rmax_l _ _)), IHL. lia.
Qed.

Lemma least low high f : (low <= high)%nat ->
  (forall i, (low <= i <= high)%nat -> minimum low high f <= f i) /\
  exists k, (low <= k <= high)%nat /\ minimum low high f = f k.
Proof.
  intro L. split; [|apply over_all; eauto; intros; now apply Rmin_case].
  induction L; intros i K; [rewrite over_one; replace i with low by lia; lra|].
  rewrite over_last by trivial. destruct (Nat.eq_dec i (S m)) as [->|]; [apply Rmin_r|].
  apply (Rle_trans _ _ _ (Rmin_l _ _)), IHL. lia.
Qed.

Lemma logarithms low high f : (forall i, (low <= i <= high)%nat -> 0 < f i) ->
  0 < product low high f /\ product low high f = exp (sum low high (fun i => ln (f i))).
Proof.
  intro E. enough (product low high f = exp (sum low high (fun i => ln (f i)))) as ->
    by auto using exp_pos.
  revert E. by_range low high; intro E; rewrite ?exp_0, ?exp_plus, ?exp_ln, ?IH; auto.
  intros; apply E; lia.
Qed.

Lemma cauchy low high a b c : (forall i, (low <= i <= high)%nat -> 0 <= a i) ->
  (forall i, (low <= i <= high)%nat -> 0 <= b i) ->
  (forall i, (low <= i <= high)%nat -> c i * c i <= a i * b i) ->
  sum low high c * sum low high c <= sum low high a * sum low high b.
Proof.
  by_range low high; intros A B C; [lra | auto |].
  assert (0 <= sum low high a /\ 0 <= sum low high b) as [P Q]
    by (split; apply termwise; intros; [apply A | apply B]; lia).
  specialize (IH ltac:(intros; apply A; lia) ltac:(intros; apply B; lia) ltac:(intros; apply C; lia)).
  specialize (A (S high) ltac:(lia)). specialize (B (S high) ltac:(lia)). specialize (C (S high) ltac:(lia)).
  revert P Q IH A B C. generalize (sum low high a) (sum low high b) (sum low high c).
  generalize (a (S high)) (b (S high)) (c (S high)). clear. intros x y z u v w P Q H A B C.
  enough (2 * w * z <= u * y + v * x) by lra. apply from_squares.
  - apply Rplus_le_le_0_compat; now apply Rmult_le_pos.
  - pose proof (Rmult_le_compat _ _ _ _ (Rle_0_sqr w) (Rle_0_sqr z) H C).
    pose proof (pow2_ge_0 (u * y - v * x)). unfold Rsqr in *. lra.
Qed.
