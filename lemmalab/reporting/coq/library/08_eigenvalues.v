Lemma sup_lub (E : R -> Prop) r b : E r -> is_upper_bound E b -> is_lub E (sup E).
Proof.
  intros R B. unfold sup. destruct ClassicalDedekindReals.sig_not_dec as [|[]]; [|split; eexists; eassumption].
  cbv zeta. now destruct completeness.
Qed.

Lemma sup_is (E : R -> Prop) r : E r -> is_upper_bound E r -> sup E = r.
Proof. intros R B. destruct (sup_lub E r r R B). apply Rle_antisym; auto. Qed.

Lemma matvec_frobenius m n A v : dot m (matvec n A v) (matvec n A v) <= inner m n A A * dot n v v.
Proof. unfold inner. rewrite Rmult_comm, <- sum_times. apply sum_le. intros. rewrite (Rmult_comm (dot n v v)). apply schwarz. Qed.

Lemma rescaled {d v} : 0 < dot d v v -> exists u, dot d u u = 1 /\ forall A, form d A v v = form d A u u * dot d v v.
Proof.
  intro V. pose proof (sqrt_lt_R0 _ V : 0 < norm d v). exists (fun i => / norm d v * v i). split; [|intro A].
  - rewrite (dot_scaled d (/ norm d v) (/ norm d v) v v), <- norm_square by trivial. field. lra.
  - rewrite (form_scaled d A (/ norm d v) (fun i => / norm d v * v i) v), <- norm_square by trivial. field. lra.
Qed.

Lemma rayleigh_lub d A : (1 <= d)%nat -> is_lub (fun r => exists v, dot d v v = 1 /\ r = form d A v v) (eigmax d A).
Proof.
  intro D. apply (sup_lub _ (form d A (Id 1) (Id 1)) (1 + inner d d A A)); [eauto using Id_unit|].
  intros r (v & V & ->). rewrite form_matvec. pose proof (schwarz d v (matvec d A v)).
  pose proof (matvec_frobenius d d A v). rewrite V in *. pose proof (pow2_ge_0 (dot d v (matvec d A v) - 1 / 2)). lra.
Qed.

Lemma rayleigh d A v : (1 <= d)%nat -> form d A v v <= eigmax d A * dot d v v.
Proof.
  intro D. destruct (dot_square d v) as [V|V].
  - destruct (rescaled V) as (u & U & ->). apply Rmult_le_compat_r, (rayleigh_lub d A D); [lra | eauto].
  - rewrite <- V, (form_scaled d A 0 v v); [lra|]. intros. rewrite (dot_zero d v); trivial; lra.
Qed.

Lemma eigmax_le d A c : (1 <= d)%nat -> (forall v, form d A v v <= c * dot d v v) -> eigmax d A <= c.
Proof. intros D H. apply (rayleigh_lub d A D). intros r (v & V & ->). specialize (H v). rewrite V in H. lra. Qed.

Lemma rayleigh_min d A v : (1 <= d)%nat -> eigmin d A * dot d v v <= form d A v v.
Proof. intro D. pose proof (rayleigh d (fun i j => - A i j) v D) as H. rewrite form_opposite in H. unfold eigmin. lra. Qed.

Lemma eigmin_ge d A c : (1 <= d)%nat -> (forall v, c * dot d v v <= form d A v v) -> c <= eigmin d A.
Proof.
  intros D H. unfold eigmin. enough (eigmax d (fun i j => - A i j) <= - c) by lra.
  apply eigmax_le; trivial. intro v. rewrite form_opposite. specialize (H v). lra.
Qed.

Lemma below_top d A {c} : (1 <= d)%nat -> eigmax d A <= c ->
  forall v, form d A v v <= form d (fun i j => c * Id i j) v v.
Proof.
  intros D H v. rewrite form_times, form_Id.
  exact (Rle_trans _ _ _ (rayleigh d A v D) (Rmult_le_compat_r _ _ _ (dot_square d v) H)).
Qed.

Lemma above_bottom d A {c} : (1 <= d)%nat -> c <= eigmin d A ->
  forall v, form d (fun i j => c * Id i j) v v <= form d A v v.
Proof.
  intros D H v. rewrite form_times, form_Id.
  exact (Rle_trans _ _ _ (Rmult_le_compat_r _ _ _ (dot_square d v) H) (rayleigh_min d A v D)).
Qed.

Lemma top_gap d A : (1 <= d)%nat -> let B i j := eigmax d A * Id i j - (A i j + A j i) / 2 in
  symmetric d B /\ psd d B /\ forall u v,
  form d B u v = eigmax d A * dot d u v - form d (fun i j => A i j + A j i) u v / 2.
Proof.
  intros D B. assert (F : forall u v, form d B u v = eigmax d A * dot d u v - form d (fun i j => A i j + A j i) u v / 2).
  { intros. rewrite (form_linear d (eigmax d A) (- / 2) Id (fun i j => A i j + A j i) B), form_Id; intros; unfold B; lra. }
  repeat split; trivial; [intros i _ j _; unfold B; rewrite Id_flip; lra|]. intro v.
  rewrite F, (form_linear d 1 1 A (transpose A)), form_transposed by (intros; unfold transpose; ring).
  pose proof (rayleigh d A v D). lra.
Qed.

(* The supremum of the Rayleigh quotient is attained, at an eigenvector. *)
Lemma eigenvector d A : (1 <= d)%nat -> exists v, dot d v v = 1 /\ form d A v v = eigmax d A.
Proof.
  intro D. destruct (top_gap d A D) as (Y & P & F).
  assert (G : forall v, form d (fun i j => A i j + A j i) v v = 2 * form d A v v).
  { intro. rewrite (form_linear d 1 1 A (transpose A)), form_transposed; intros; unfold transpose; ring. }
  destruct (singular_or_coercive Y P) as [(v & V & Z)|(k & K & C)].
  - destruct (rescaled V) as (u & U & E). exists u. rewrite F, G, E in Z. split; [trivial | nra].
  - assert (I : 0 < / (k + 1)) by (apply Rinv_0_lt_compat; lra).
    enough (eigmax d A <= eigmax d A - / (k + 1)) by lra. apply eigmax_le; trivial. intro v.
    specialize (C v). specialize (P v). cbv beta in P. rewrite F, G in *.
    apply (Rmult_le_reg_l (k + 1)); [lra|]. field_simplify; lra.
Qed.

Lemma eigen_equation {d A v} : (1 <= d)%nat -> dot d v v = 1 /\ form d A v v = eigmax d A ->
  forall i, (1 <= i <= d)%nat -> matvec d (fun i j => A i j + A j i) v i = 2 * eigmax d A * v i.
Proof.
  intros D [V E] i I. destruct (top_gap d A D) as (Y & P & F). pose proof (psd_schwarz (Id i) v Y P) as H.
  rewrite (F v v), (F _ v), form_pick, dot_Id, V, (form_linear d 1 1 A (transpose A) _ v v), form_transposed, E in H
    by (trivial; intros; unfold transpose; ring).
  replace (eigmax d A * 1 - _) with 0 in H by lra. rewrite Rmult_0_r in H. clear - H. nra.
Qed.

Lemma eigmax_scaled d c A B : (1 <= d)%nat -> 0 <= c ->
  entrywise d d (fun i j => (A i j + A j i) / 2 = c * B i j) -> eigmax d A = c * eigmax d B.
Proof.
  intros D C E. assert (F : forall v, form d A v v = c * form d B v v).
  { intro. rewrite <- form_times, (form_linear d (/ 2) (/ 2) A (transpose A) (fun i j => c * _)), form_transposed;
      intros; rewrite <- ?E by trivial; unfold transpose; lra. }
  apply Rle_antisym.
  - apply eigmax_le; trivial. intro. rewrite F, Rmult_assoc. auto using Rmult_le_compat_l, rayleigh.
  - destruct C as [C| <-].
    + rewrite Rmult_comm. apply (Rmult_le_reg_r (/ c)); [now apply Rinv_0_lt_compat|].
      rewrite Rinv_r_simpl_l by lra. apply eigmax_le; trivial. intro v. pose proof (rayleigh d A v D) as H.
      rewrite F in H. apply (Rmult_le_reg_l c); trivial. field_simplify; lra.
    + pose proof (rayleigh d A (Id 1) D) as H. rewrite F, Id_unit in H by lia. lra.
Qed.

Lemma sum_at_most d f c : (forall i, (1 <= i <= d)%nat -> f i <= c) -> sum 1 d f <= INR d * c.
Proof. intro H. apply (Rle_trans _ _ _ (sum_le _ _ _ _ H)). rewrite sum_constant, Nat.add_sub. lra. Qed.

Lemma trace_top d A : (1 <= d)%nat -> trace d A <= INR d * eigmax d A.
Proof.
  intro D. apply sum_at_most. intros i I. pose proof (rayleigh d A (Id i) D) as H.
  rewrite form_diagonal, Id_unit in H; trivial; lra.
Qed.
