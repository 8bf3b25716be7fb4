Definition is_inverse d A B := forall i, (1 <= i <= d)%nat -> forall j, (1 <= j <= d)%nat ->
  matmul d A B i j = Id i j /\ matmul d B A i j = Id i j.

(* An inverse is unique if there is one, so each supremum is of a single number. *)
Definition inverse d A i j := sup (fun r => exists B, is_inverse d A B /\ r = B i j).

Lemma sup_ext (E F : R -> Prop) : (forall r, E r <-> F r) -> sup E = sup F.
Proof.
  assert (L : forall E F : R -> Prop, (forall r, E r <-> F r) -> bound E /\ ex E -> sup E = sup F).
  { clear. intros E F H [[b B] [r X]]. destruct (sup_lub E r b X B) as [P Q], (sup_lub F r b) as [U V];
      [now apply H | intros x Y; now apply B, H |].
    apply Rle_antisym; [apply Q | apply V]; intros x Y; [apply U | apply P]; now apply H. }
  intro H. destruct (Classical_Prop.classic (bound E /\ ex E)); [now apply L|].
  destruct (Classical_Prop.classic (bound F /\ ex F)); [symmetry; apply L; trivial; intro; now rewrite H|].
  unfold sup. now repeat destruct ClassicalDedekindReals.sig_not_dec.
Qed.

Lemma inverse_ext d A B i j : entrywise d d (fun i j => A i j = B i j) -> inverse d A i j = inverse d B i j.
Proof.
  intro E. apply sup_ext. split; intros (X & H & ->); exists X; split; trivial; intros k K l L;
    destruct (H k K l L) as [U V]; (split; [rewrite <- U | rewrite <- V]); apply dot_ext; trivial; intros; now rewrite E.
Qed.

Lemma inverse_flip d A i j : symmetric d A -> inverse d A i j = inverse d A j i.
Proof.
  intro Y. apply sup_ext. split; intros (X & H & ->); exists (transpose X); split; trivial; intros k K l L;
    destruct (H l L k K) as [U V]; rewrite Id_flip; (split; [rewrite <- V | rewrite <- U]);
    unfold matmul; rewrite dot_flip; apply dot_ext; trivial; intros; now apply Y.
Qed.

Notation solvable d A := ((forall b : vector, exists x, forall i, (1 <= i <= d)%nat -> matvec d A x i = b i) /\
  forall x y, (forall i, (1 <= i <= d)%nat -> matvec d A x i = matvec d A y i) -> forall i, (1 <= i <= d)%nat -> x i = y i).
Lemma solvable_reduced n (A : matrix) : A (S n) (S n) <> 0 -> solvable n (reduced n A) -> solvable (S n) A.
Proof.
  intros N [Some One]. split.
  - intro b. destruct (Some (fun i => b i - A i (S n) / A (S n) (S n) * b (S n))) as [x X].
    destruct (last_solved n A x (b (S n)) N) as (w & L & W). exists w. intros i I.
    destruct (Nat.eq_dec i (S n)) as [->|]; trivial. specialize (X i ltac:(lia)).
    pose proof (matvec_reduced n A w i N) as H. unfold matvec at 1 in H. rewrite (dot_ext n _ w _ x (fun _ _ => eq_refl) W), L in H.
    unfold matvec in X. lra.
  - intros x y E. assert (F : forall i, (1 <= i <= n)%nat -> x i = y i)
      by (apply One; intros; rewrite !matvec_reduced, !E by (trivial; lia); trivial).
    intros i I. destruct (Nat.eq_dec i (S n)) as [->|]; [|apply F; lia]. specialize (E _ I). unfold matvec, dot in E.
    rewrite !sum_next, (over_ext _ _ 1 n _ (fun i => A (S n) i * y i)) in E by (intros; now rewrite F).
    apply (Rmult_eq_reg_l (A (S n) (S n))); lra.
Qed.

Lemma regular_solvable d A : det d A <> 0 -> solvable d A.
Proof.
  revert A. induction d; intros A D; [split; [intro b; exists b|]; lia|].
  assert (G : forall A, det (S d) A <> 0 -> A (S d) (S d) <> 0 -> solvable (S d) A).
  { clear - IHd. intros A D N. apply solvable_reduced, IHd; trivial. rewrite det_reduced in D by trivial. nra. }
  destruct (Req_dec (A (S d) (S d)) 0) as [Z|]; [|now apply G].
  destruct (Classical_Prop.classic (exists k, (1 <= k <= d)%nat /\ A k (S d) <> 0)) as [(k & K & N)|No].
  - assert (M : forall x i, matvec (S d) (row_added (S d) k 1 A) x i = matvec (S d) A x i + Id (S d) i * matvec (S d) A x k)
      by (intros; rewrite <- (Rmult_1_l (matvec _ A x i)); apply sum_linear; intros; ring).
    destruct (G (row_added (S d) k 1 A)) as [Some One]; [now rewrite det_added by lia | rewrite Id_same; lra |]. split.
    + intro b. destruct (Some (fun i => b i + Id (S d) i * b k)) as [x X]. exists x. intros i I.
      pose proof (X k ltac:(lia)) as H. specialize (X i I). rewrite M in *. rewrite Id_other in H by lia.
      replace (b k) with (matvec (S d) A x k) in X; lra.
    + intros x y E. apply One. intros. rewrite !M, !E by lia. trivial.
  - destruct D. rewrite det_corner, Z; [ring|]. intros k K. apply Classical_Prop.NNPP. eauto.
Qed.

Lemma inverts d A : det d A <> 0 -> is_inverse d A (inverse d A).
Proof.
  intros [Some One]%regular_solvable.
  assert (C : forall m, exists B, entrywise d m (fun i j => matmul d A B i j = Id i j)).
  { induction m as [|m [B E]]; [exists Id; lia|]. destruct (Some (fun i => Id i (S m))) as [x X].
    exists (fun i j => if (j =? S m)%nat then x i else B i j). intros i I j J. unfold matmul.
    destruct (Nat.eqb_spec j (S m)) as [->|]; [now apply X | apply E; lia]. }
  destruct (C d) as [B E]. assert (H : is_inverse d A B).
  { intros i I j J. split; auto. apply (One (fun i => matmul d B A i j) (fun i => Id i j)); trivial. intros k K.
    change (matvec d A (matvec d B (fun l => A l j)) k = dot d (A k) (fun l => Id l j)).
    rewrite <- matvec_matmul, dot_flip. transitivity (dot d (Id k) (fun l => A l j)); [apply dot_ext; auto|].
    rewrite (dot_ext d (fun l => Id l j) _ (Id j) (A k)), !dot_Id; auto using Id_flip. }
  assert (U : entrywise d d (fun i j => inverse d A i j = B i j)).
  { intros i I j J. apply sup_is; eauto. intros r (X & G & ->). right.
    apply (One (fun i => X i j) (fun i => B i j)); trivial. intros k K. now transitivity (Id k j); [apply G | symmetry; apply H]. }
  intros i I j J. destruct (H i I j J) as [P Q]. split; [rewrite <- P | rewrite <- Q]; apply dot_ext; auto.
Qed.

Lemma inverse_right d A : det d A <> 0 -> entrywise d d (fun i j => matmul d A (inverse d A) i j = Id i j).
Proof. intros D i I j J. now apply inverts. Qed.

Lemma inverse_left d A : det d A <> 0 -> entrywise d d (fun i j => matmul d (inverse d A) A i j = Id i j).
Proof. intros D i I j J. now apply inverts. Qed.

Lemma reciprocal {d A B} : (1 <= d)%nat -> symmetric d A -> 0 < eigmin d A ->
  entrywise d d (fun i j => matmul d A B i j = Id i j) -> 0 < eigmin d B /\ eigmax d B * eigmin d A = 1.
Proof.
  intros D Y L E. set (b := eigmin d A) in *. pose proof (bottom_top d A D : b <= _) as T.
  assert (P : psd d A) by (intro v; exact (Rle_trans _ _ _ (Rmult_le_pos _ _ (Rlt_le _ _ L) (dot_square d v)) (rayleigh_min d A v D))).
  assert (F : forall u v, form d A u (matvec d B v) = dot d u v).
  { intros. rewrite form_matvec. apply dot_ext; trivial. intros. rewrite <- matvec_matmul, <- (dot_Id d i v) by trivial. apply dot_ext; auto. }
  assert (G : forall v, form d B v v = form d A (matvec d B v) (matvec d B v)) by (intro; now rewrite F, form_matvec, dot_flip).
  assert (S : forall v, dot d v v * dot d v v <= form d A v v * form d B v v) by (intro; rewrite G, <- F; now apply psd_schwarz).
  split.
  - apply Rlt_le_trans with (/ eigmax d A); [apply Rinv_0_lt_compat; lra|]. apply eigmin_ge; trivial. intro v.
    pose proof (P (matvec d B v)) as Z. rewrite <- G in Z. destruct (dot_square d v) as [V| <-]; [|lra].
    pose proof (Rmult_le_compat_r _ _ _ Z (rayleigh d A v D)). specialize (S v).
    apply (Rmult_le_reg_l (eigmax d A * dot d v v)); [apply Rmult_lt_0_compat; lra|]. field_simplify; lra.
  - apply Rle_antisym.
    + enough (eigmax d B <= / b) as H by (apply (le_moved (Rmult_le_compat_r _ _ _ (Rlt_le _ _ L) H)); field; lra).
      apply eigmax_le; trivial. intro v. pose proof (rayleigh_min d A (matvec d B v) D : b * _ <= _) as H.
      rewrite <- G in H. rewrite form_matvec in *. revert H. generalize (matvec d B v). clearbody b. intros w H.
      assert (2 * b * dot d v w <= dot d v v + b * b * dot d w w)
        by (apply (le_moved (dot_square d (fun i => v i - b * w i))); clear; by_entries d).
      pose proof (Rmult_le_compat_l _ _ _ (Rlt_le _ _ L) H). apply (Rmult_le_reg_l _ _ _ L). field_simplify; lra.
    + destruct (eigenvector d (fun i j => - A i j) D) as (u & U & V). rewrite form_opposite in V.
      specialize (S u). pose proof (Rmult_le_compat_l _ _ _ (Rlt_le _ _ L) (rayleigh d B u D)).
      replace (form d A u u) with b in S by (unfold b, eigmin; lra). rewrite U in *. lra.
Qed.

Lemma definite d A : (1 <= d)%nat -> symmetric d A -> 0 < eigmin d A -> 0 < det d A /\ above_zero d (inverse d A) /\
  eigmin d (inverse d A) * eigmax d A = 1 /\ eigmax d (inverse d A) * eigmin d A = 1.
Proof.
  intros D Y L. pose proof (Rlt_le_trans _ _ _ (pow_lt _ d L) (det_above _ (Rlt_le _ _ L) Y (fun v => rayleigh_min d A v D))) as Z.
  destruct (reciprocal D Y L (inverse_right d A ltac:(lra))) as [P E].
  destruct (reciprocal D (fun i _ j _ => inverse_flip d A i j Y) P (inverse_left d A ltac:(lra))) as [_ F].
  repeat split; trivial; [|lra]. intro v. rewrite form_times, Rmult_0_l.
  exact (Rle_trans _ _ _ (Rmult_le_pos _ _ (Rlt_le _ _ P) (dot_square d v)) (rayleigh_min d _ v D)).
Qed.
