(* The determinant, by Laplace's expansion along the last column. *)
Definition without_row k (A : matrix) i j := A (if (i <? k)%nat then i else S i) j.
Fixpoint det d (A : matrix) := match d with
  | O => 1 | S n => sum 1 d (fun k => (-1) ^ (k + d) * A k d * det n (without_row k A)) end.

Ltac by_places := unfold without_row, Id in *; repeat match goal with
  | |- context [(?a <? ?b)%nat] => destruct (Nat.ltb_spec a b)
  | |- context [(?a <=? ?b)%nat] => destruct (Nat.leb_spec a b)
  | |- context [(?a =? ?b)%nat] => destruct (Nat.eqb_spec a b) end; try lia.

Lemma det_ext d A B : entrywise d d (fun i j => A i j = B i j) -> det d A = det d B.
Proof.
  revert A B. induction d; intros A B E; trivial. apply over_ext. intros k K. rewrite E by lia. f_equal.
  apply IHd. intros. by_places; apply E; lia.
Qed.

Lemma det_linear d r c A B C : (1 <= r <= d)%nat -> (forall j, C r j = A r j + c * B r j) ->
  (forall i j, i <> r -> A i j = C i j /\ B i j = C i j) -> det d C = det d A + c * det d B.
Proof.
  revert r A B C. induction d; intros r A B C R E O; [lia|]. rewrite <- (Rmult_1_l (det _ A)). cbn [det].
  apply sum_linear. intros k K. destruct (Nat.eq_dec k r) as [->|N].
  - rewrite E, (det_ext d (without_row r A) (without_row r C)), (det_ext d (without_row r B) (without_row r C));
      [ring | ..]; intros; by_places; apply O; lia.
  - destruct (O k (S d) N) as [-> ->].
    rewrite (IHd (if (r <? k)%nat then r else pred r) (without_row k A) (without_row k B) (without_row k C));
      [ring | by_places | |]; destruct (Nat.ltb_spec r k); intros; by_places;
      rewrite ?Nat.succ_pred by lia; auto; apply O; lia.
Qed.

Lemma det_neighbours d r A : (1 <= r < d)%nat -> (forall j, A r j = A (S r) j) -> det d A = 0.
Proof.
  revert r A. induction d; intros r A R E; [lia|]. cbn [det].
  set (t := (-1) ^ (r + S d) * A r (S d) * det d (without_row r A)).
  rewrite (sum_linear 1 (S d) t (- t) (fun k => Id r k * 1) (fun k => Id (S r) k * 1)), !sum_pick; try lia; [ring|].
  intros k K. unfold Id, t. destruct (Nat.eqb_spec r k), (Nat.eqb_spec (S r) k); subst; [lia | ring | |].
  - rewrite E, (det_ext d (without_row (S r) A) (without_row r A)); [simpl; ring|].
    intros i _ j _. by_places; trivial. now replace i with r by lia.
  - rewrite (IHd (if (r <? k)%nat then r else pred r)); [ring | by_places |].
    destruct (Nat.ltb_spec r k); intros; by_places; rewrite ?Nat.succ_pred by lia; apply E.
Qed.

(* Adding a multiple of one row to another changes nothing. *)
Notation row_added p q c A := (fun i j : nat => A%function i j + Id p i * c * A%function q%nat j).
Lemma det_added_if d p q c (A : matrix) : (1 <= p <= d)%nat -> p <> q ->
  (forall B, (forall j, B p j = B q j) -> det d B = 0) -> det d (row_added p q c A) = det d A.
Proof.
  intros P N Z. set (B := fun i j => if (p =? i)%nat then A q j else A i j).
  rewrite (det_linear d p c A B _ P), (Z B); [ring | ..]; intros; unfold B; by_places; lra.
Qed.

Lemma det_equal_rows d m r A : (1 <= r)%nat -> (S m + r <= d)%nat -> (forall j, A r j = A (S m + r)%nat j) ->
  det d A = 0.
Proof.
  revert A. induction m; intros A R D E; [apply (det_neighbours d r); trivial; lia|].
  change (S (S m) + r)%nat with (S (S m + r)) in *. remember (S m + r)%nat as t.
  rewrite <- (det_added_if d (S t) t (-1) A), <- (det_added_if d t (S t) 1); try lia.
  - apply IHm; try lia. intro. rewrite E. by_places; ring.
  - intro. apply det_neighbours. lia.
  - intros. apply (det_neighbours d t); auto. lia.
Qed.

Lemma det_added d p q c (A : matrix) : (1 <= p <= d)%nat -> (1 <= q <= d)%nat -> p <> q ->
  det d (row_added p q c A) = det d A.
Proof.
  intros P Q N. apply det_added_if; trivial. intros B E. destruct (lt_dec p q).
  - apply (det_equal_rows d (q - p - 1) p); replace (S (q - p - 1) + p)%nat with q by lia; trivial; lia.
  - apply (det_equal_rows d (p - q - 1) q); replace (S (p - q - 1) + q)%nat with p by lia; auto; lia.
Qed.

Lemma det_corner n A : (forall k, (1 <= k <= n)%nat -> A k (S n) = 0) -> det (S n) A = A (S n) (S n) * det n A.
Proof.
  intro Z. cbn [det]. rewrite sum_next, sum_zero by (intros; rewrite Z; trivial; ring).
  replace (S n + S n)%nat with (2 * S n)%nat by lia.
  rewrite pow_1_even, (det_ext n _ A) by (intros; now by_places). ring.
Qed.

(* One step of Gauss's elimination. *)
Notation reduced n A := (fun i j : nat => A%function i j - A%function i (S n) * A%function (S n) j / A%function (S n) (S n)).
Lemma det_reduced n (A : matrix) : A (S n) (S n) <> 0 -> det (S n) A = A (S n) (S n) * det n (reduced n A).
Proof.
  intro N. set (B := fun m i j => if (i <=? m)%nat then reduced n A i j else A i j).
  assert (E : forall m, (m <= n)%nat -> det (S n) (B m) = det (S n) A).
  { induction m; intro M; [apply det_ext; intros; unfold B; now by_places|].
    rewrite <- IHm, <- (det_added (S n) (S m) (S n) (- A (S m) (S n) / A (S n) (S n)) (B m)) by lia.
    apply det_ext. intros. unfold B. by_places; subst; lra. }
  rewrite <- (E n), det_corner by (trivial; intros; unfold B; by_places; now field).
  f_equal; [|apply det_ext; intros]; unfold B; now by_places.
Qed.

Lemma last_replaced n (v : vector) c : exists w : vector, w (S n) = c /\ forall i, (1 <= i <= n)%nat -> w i = v i.
Proof. exists (fun i => if (i <=? n)%nat then v i else c). split; intros; now by_places. Qed.

Lemma matvec_reduced n (A : matrix) v i : A (S n) (S n) <> 0 ->
  matvec n (reduced n A) v i = matvec (S n) A v i - A i (S n) / A (S n) (S n) * matvec (S n) A v (S n).
Proof.
  intro N. unfold matvec, dot. rewrite !sum_next.
  rewrite (sum_linear 1 n 1 (- A i (S n) / A (S n) (S n)) (fun j => A i j * v j) (fun j => A (S n) j * v j)); intros; now field.
Qed.

Lemma last_solved n (A : matrix) v c : A (S n) (S n) <> 0 ->
  exists w, matvec (S n) A w (S n) = c /\ forall i, (1 <= i <= n)%nat -> w i = v i.
Proof.
  intro N. destruct (last_replaced n v ((c - dot n (A (S n)) v) / A (S n) (S n))) as (w & L & W).
  exists w. split; trivial. unfold matvec, dot at 1. rewrite sum_next, L.
  rewrite <- (dot_ext n (A (S n)) w _ v) by trivial. unfold dot. now field.
Qed.

(* The semidefinite case. *)
Lemma psd_reduced {n A} : symmetric (S n) A -> psd (S n) A -> let B := reduced n A in
  0 <= A (S n) (S n) /\ det (S n) A = A (S n) (S n) * det n B /\ symmetric n B /\ psd n B /\
  (forall v, form n B v v <= form (S n) A v v) /\
  forall v, exists w, form (S n) A w w = form n B v v /\ forall i, (1 <= i <= n)%nat -> w i = v i.
Proof.
  intros Y P B. assert (N : (1 <= S n <= S n)%nat) by lia.
  pose proof (P (Id (S n))) as Z. rewrite form_diagonal in Z by trivial.
  assert (C : A (S n) (S n) = 0 -> forall k, (1 <= k <= S n)%nat -> A k (S n) = 0 /\ A (S n) k = 0).
  { intros O k K. pose proof (psd_schwarz (Id (S n)) (Id k) Y P) as H. rewrite (Y k) by trivial.
    rewrite form_diagonal, form_pick, O in H by trivial. unfold matvec in H. rewrite dot_flip, dot_Id in H by trivial. nra. }
  assert (F : forall v, form (S n) A v v = form n B v v + / A (S n) (S n) * matvec (S n) A v (S n) ^ 2).
  { intro v. rewrite !form_matvec. unfold dot. rewrite sum_next. destruct (Req_dec (A (S n) (S n)) 0) as [O|O].
    - replace (matvec (S n) A v (S n)) with 0 by (symmetry; apply sum_zero; intros k K; destruct (C O k K) as [_ ->]; ring).
      rewrite (over_ext _ _ 1 n _ (fun i => v i * matvec n B v i)); [ring|]. intros k K. f_equal.
      unfold matvec, dot, B. rewrite sum_next. destruct (C O k ltac:(lia)) as [-> _]. rewrite Rmult_0_l, Rplus_0_r.
      apply over_ext. intros. lra.
    - rewrite (sum_linear 1 n 1 (matvec (S n) A v (S n) / A (S n) (S n)) (fun i => v i * matvec n B v i) (fun i => A (S n) i * v i))
        by (intros; unfold B; rewrite matvec_reduced, (Y (S n) N i) by (trivial; lia); now field).
      replace (sum 1 n (fun i => A (S n) i * v i)) with (matvec (S n) A v (S n) - A (S n) (S n) * v (S n));
        [now field | unfold matvec, dot; rewrite sum_next; ring]. }
  assert (W : forall v, exists w, form (S n) A w w = form n B v v /\ forall i, (1 <= i <= n)%nat -> w i = v i).
  { intro v. destruct (Req_dec (A (S n) (S n)) 0) as [O|O]; [exists v; rewrite F, O, Rinv_0; split; trivial; ring|].
    destruct (last_solved n A v 0 O) as (w & L & W). exists w. split; trivial.
    rewrite F, L, (form_scaled n B 1 w v) by (intros; rewrite W; trivial; ring). ring. }
  repeat split; trivial.
  - destruct (Req_dec (A (S n) (S n)) 0) as [O|O]; [|now apply det_reduced].
    rewrite det_corner, O by (intros; apply C; trivial; lia). ring.
  - intros i I j J. unfold B. rewrite (Y i) with (j := j), (Y i) with (j := S n), (Y j) with (j := S n) by lia. lra.
  - intro v. now destruct (W v) as (w & <- & _).
  - intro v. rewrite F. pose proof (Rmult_le_pos _ _ (inv_weak Z) (pow2_ge_0 (matvec (S n) A v (S n)))). unfold inv in *. lra.
Qed.

Lemma det_above {d A} c : 0 <= c -> symmetric d A -> (forall v, c * dot d v v <= form d A v v) -> c ^ d <= det d A.
Proof.
  intro C. revert A. induction d; intros A Y H; [apply Rle_refl|].
  destruct (psd_reduced Y (fun v => Rle_trans _ _ _ (Rmult_le_pos _ _ C (dot_square _ v)) (H v))) as (_ & -> & Z & _ & _ & W).
  apply Rmult_le_compat; auto using pow_le.
  - specialize (H (Id (S d))). rewrite form_diagonal, Id_unit in H by lia. lra.
  - apply IHd; trivial. intro v. destruct (W v) as (w & <- & E). apply (fun G => Rle_trans _ _ _ G (H w)), Rmult_le_compat_l; trivial.
    rewrite <- (dot_ext d w w v v E E). unfold dot. rewrite sum_next. nra.
Qed.

Lemma det_pos {d A} : symmetric d A -> psd d A -> 0 <= det d A.
Proof. intros Y P. apply (Rle_trans _ _ _ (pow_le 0 d (Rle_refl 0))), det_above; auto with real. intro. now rewrite Rmult_0_l. Qed.

Lemma det_below {d A} t : 0 < t -> symmetric d A -> psd d A -> det d A <= t ^ d * exp (trace d A / t - INR d).
Proof.
  intro T. revert A. induction d; intros A Y P; [change (trace 0 A) with 0; simpl; pose proof (exp_ineq1_le (0 / t - 0)); lra|].
  destruct (psd_reduced Y P) as (O & -> & Z & Q & _). set (a := A (S d) (S d)) in *.
  assert (L : a <= t * exp (a / t - 1))
    by (apply (le_moved (Rmult_le_compat_l _ _ _ (Rlt_le _ _ T) (exp_ineq1_le (a / t - 1)))); field; lra).
  apply (Rle_trans _ _ _ (Rmult_le_compat _ _ _ _ O (det_pos Z Q) L (IHd _ Z Q))).
  assert (M : trace d (reduced d A) <= trace d A).
  { apply sum_le. intros i I. rewrite (Y i) with (j := S d) by lia.
    pose proof (Rmult_le_pos _ _ (inv_weak O) (Rle_0_sqr (A (S d) i))). unfold inv, Rsqr, a in *. lra. }
  apply Rle_trans with (t ^ S d * exp (a / t - 1 + (trace d (reduced d A) / t - INR d))); [rewrite exp_plus; right; simpl; unfold a; ring|].
  apply Rmult_le_compat_l, exp_le; [apply pow_le; lra|]. unfold trace at 2. rewrite sum_next, S_INR.
  pose proof (Rmult_le_compat_r _ _ _ (Rlt_le _ _ (Rinv_0_lt_compat _ T)) M). unfold trace, a in *. lra.
Qed.

Lemma trace_pos {d A} : psd d A -> 0 <= trace d A /\ forall i, (1 <= i <= d)%nat -> A i i <= trace d A.
Proof. intro P. split; [apply termwise | apply (one_term 1 d (fun i => A i i))]; intros; now rewrite <- (form_diagonal d). Qed.

Lemma det_mean {d A} : (1 <= d)%nat -> symmetric d A -> psd d A -> det d A <= (trace d A / INR d) ^ d.
Proof.
  intros D Y P. pose proof (lt_0_INR d D) as N. destruct (trace_pos P) as [[T|T] L].
  - apply (le_moved (det_below _ (Rdiv_lt_0_compat _ _ T N) Y P)).
    replace (_ / (_ / _) - _) with 0 by (field; lra). rewrite exp_0. ring.
  - destruct d; [lia|]. destruct (psd_reduced Y P) as (O & -> & _). specialize (L (S d) ltac:(lia)).
    replace (A (S d) (S d)) with 0 at 1 by lra. rewrite <- T. cbn [pow]. lra.
Qed.

Lemma power_size d a : power a (INR d) = a ^ d.
Proof. rewrite INR_IZR_INZ. apply power_natural. Qed.

Lemma power_share {d a} : (1 <= d)%nat -> 0 <= a -> 0 <= power a (1 / INR d) /\ power a (1 / INR d) ^ d = a.
Proof.
  intros D A. pose proof (lt_0_INR d D) as N. split; [now apply power_weak|]. destruct A as [A| <-].
  - rewrite (power_above _ A), <- exp_multiple. rewrite <- (exp_ln a A) at 2. f_equal. field. lra.
  - rewrite power_of_zero, pow_i; simpl; trivial. apply Rdiv_lt_0_compat; lra.
Qed.

Lemma by_powers {d a b} : (1 <= d)%nat -> 0 <= b -> a ^ d <= b ^ d -> a <= b.
Proof. intros D B H. destruct d; [lia|]. pose proof (powers_rise d b a). lra. Qed.

Lemma det_bottom d A : (1 <= d)%nat -> symmetric d A -> above_zero d A -> eigmin d A ^ d <= det d A.
Proof. intros D Y P. apply det_above; auto using psd_bottom, rayleigh_min. Qed.

Lemma mean_bottom d A : (1 <= d)%nat -> symmetric d A -> above_zero d A -> eigmin d A <= power (det d A) (1 / INR d).
Proof.
  intros D Y P. destruct (power_share D (det_pos Y (psd_of P))) as [Z E]. apply (by_powers D Z). rewrite E. now apply det_bottom.
Qed.

Lemma mean_trace d A : (1 <= d)%nat -> symmetric d A -> above_zero d A -> INR d * power (det d A) (1 / INR d) <= trace d A.
Proof.
  intros D Y Q. pose proof (psd_of Q) as P. destruct (power_share D (det_pos Y P)) as [_ E]. pose proof (lt_0_INR d D) as N.
  pose proof (det_mean D Y P) as H. rewrite <- E in H.
  apply (by_powers D), (Rmult_le_compat_l _ _ _ (pos_INR d)) in H; [apply (le_moved H); field; lra|].
  apply Rmult_le_pos; [apply (trace_pos P) | apply inv_weak, pos_INR].
Qed.

Lemma det_powers d A : (1 <= d)%nat -> symmetric d A -> above_zero d A ->
  power (eigmin d A) (INR d) <= det d A /\ det d A <= power (trace d A / INR d) (INR d).
Proof. intros D Y P. rewrite !power_size. split; [now apply det_bottom | exact (det_mean D Y (psd_of P))]. Qed.

Lemma det_log d A : symmetric d A -> above_zero d A -> 0 < det d A -> ln (det d A) <= trace d A - INR d.
Proof.
  intros Y P Z. pose proof (log_below Z (det_below 1 Rlt_0_1 Y (psd_of P))) as H.
  rewrite pow1, Rmult_1_l, ln_exp in H. lra.
Qed.

(* Minkowski's inequalities. *)
Lemma det_joint {d A B C} l m : 0 < l -> 0 < m -> l + m = 1 ->
  symmetric d A -> psd d A -> symmetric d B -> psd d B -> symmetric d C ->
  (forall v, form d A v v + form d B v v <= form d C v v) ->
  ((1 <= d)%nat -> det d A + det d B <= det d C) /\ (0 < det d A -> 0 < det d B ->
    exp (l * (ln (det d A) - INR d * ln l) + m * (ln (det d B) - INR d * ln m)) <= det d C).
Proof.
  intros L M One. revert A B C. induction d; intros A B C Ya Pa Yb Pb Yc H.
  { split; [lia|]. intros. simpl. rewrite ln_1, <- exp_0. right. f_equal. ring. }
  destruct (psd_reduced Ya Pa) as (Oa & -> & Za & Qa & La & _), (psd_reduced Yb Pb) as (Ob & -> & Zb & Qb & Lb & _).
  destruct (psd_reduced Yc (fun v => Rle_trans _ _ _ (Rplus_le_le_0_compat _ _ (Pa v) (Pb v)) (H v))) as (_ & -> & Zc & Qc & _ & W).
  destruct (IHd _ _ _ Za Qa Zb Qb Zc) as [Sum Mean].
  { intro v. destruct (W v) as (w & <- & E). specialize (H w). specialize (La w). specialize (Lb w).
    rewrite (form_scaled d (reduced d A) 1 w v) in La by (intros; rewrite E; trivial; ring).
    rewrite (form_scaled d (reduced d B) 1 w v) in Lb by (intros; rewrite E; trivial; ring). lra. }
  specialize (H (Id (S d))). rewrite !form_diagonal in H by lia.
  pose proof (det_pos Za Qa) as X. pose proof (det_pos Zb Qb) as Y.
  split; [intros _; destruct d; [simpl; lra | specialize (Sum ltac:(lia))] | clear Sum].
  - apply (fun G => Rle_trans _ _ _ G (Rmult_le_compat _ _ _ _ (Rplus_le_le_0_compat _ _ Oa Ob) (Rplus_le_le_0_compat _ _ X Y) H Sum)).
    pose proof (Rmult_le_pos _ _ Oa Y). pose proof (Rmult_le_pos _ _ Ob X). lra.
  - revert Oa Ob X Y H Mean. generalize (det d (reduced d A)) (det d (reduced d B)) (det d (reduced d C)).
    generalize (A (S d) (S d)) (B (S d) (S d)) (C (S d) (S d)). clear - L M One. intros a b c x y z Oa Ob X Y H Mean U V.
    assert (0 < a /\ 0 < x) as [A X'] by (clear - Oa X U; nra). assert (0 < b /\ 0 < y) as [B Y'] by (clear - Ob Y V; nra).
    assert (G : exp (l * (ln a + - ln l) + m * (ln b + - ln m)) <= c).
    { apply (Rle_trans _ _ _ (exp_convex l m _ _ (Rlt_le _ _ L) (Rlt_le _ _ M) One)).
      rewrite !exp_plus, !exp_Ropp, !exp_ln by trivial. apply (le_moved H). field. lra. }
    apply (le_moved (Rmult_le_compat _ _ _ _ (Rlt_le _ _ (exp_pos _)) (Rlt_le _ _ (exp_pos _)) G (Mean X' Y'))).
    rewrite <- exp_plus, !ln_mult, S_INR by trivial. do 2 f_equal. ring.
Qed.

Lemma minkowski d A B : (1 <= d)%nat -> symmetric d A -> above_zero d A -> symmetric d B -> above_zero d B ->
  det d A + det d B <= det d (fun i j => A i j + B i j) /\
  power (det d A) (1 / INR d) + power (det d B) (1 / INR d) <= power (det d (fun i j => A i j + B i j)) (1 / INR d).
Proof.
  intros D Ya Qa Yb Qb. pose proof (psd_of Qa) as Pa. pose proof (psd_of Qb) as Pb.
  set (C := fun i j => A i j + B i j).
  assert (Yc : symmetric d C) by (intros i I j J; unfold C; now rewrite Ya, Yb).
  assert (F : forall v, form d A v v + form d B v v <= form d C v v) by (intro; rewrite (form_linear d 1 1 A B C); intros; unfold C; lra).
  pose proof (proj1 (det_joint (/ 2) (/ 2) ltac:(lra) ltac:(lra) ltac:(lra) Ya Pa Yb Pb Yc F) D) as Sum. split; trivial.
  pose proof (det_pos Ya Pa) as X. pose proof (det_pos Yb Pb) as Y.
  destruct (power_share D X) as [P Ep], (power_share D Y) as [Q Eq], (@power_share d (det d C) D) as [R Er]; [lra|].
  apply (by_powers D R). rewrite Er. revert P Ep Q Eq. generalize (power (det d A) (1 / INR d)) (power (det d B) (1 / INR d)).
  intros p q [P| <-] Ep [Q| <-] Eq; rewrite ?Rplus_0_l, ?Rplus_0_r; try lra.
  destruct (det_joint (p / (p + q)) (q / (p + q)) ltac:(apply Rdiv_lt_0_compat; lra) ltac:(apply Rdiv_lt_0_compat; lra)
    ltac:(field; lra) Ya Pa Yb Pb Yc F) as [_ H]. rewrite <- Ep, <- Eq in H.
  apply (le_moved (H (pow_lt _ _ P) (pow_lt _ _ Q))). f_equal. assert (S : 0 < p + q) by lra.
  rewrite <- (exp_ln (p + q) S), <- exp_multiple, exp_ln by trivial. f_equal. unfold Rdiv.
  rewrite !ln_pow, !ln_mult, ln_Rinv by auto using Rinv_0_lt_compat. field. lra.
Qed.

(* Sylvester's identity for rank two. Both sides are affine in the corner, so it may be a pivot. *)
Lemma rank_two d M u v x y : entrywise d d (fun i j => M i j = Id i j + outer u v i j + outer x y i j) ->
  det d M = (1 + dot d u v) * (1 + dot d x y) - dot d u y * dot d x v.
Proof.
  intro E. rewrite (det_ext d _ _ E). clear. unfold outer. revert u x.
  induction d as [|n IH]; intros u x; [unfold dot, over; simpl; ring|].
  set (A := fun i j => Id i j + u i * v j + x i * y j). set (a := 1 + u (S n) * v (S n) + x (S n) * y (S n)).
  set (B := fun i j => if (S n =? i)%nat then Id i j else A i j).
  enough (H : forall p, p <> 0 -> det (S n) A + (p - a) * det (S n) B =
    (1 + dot (S n) u v) * (1 + dot (S n) x y) - dot (S n) u y * dot (S n) x v
    + (p - a) * ((1 + dot n u v) * (1 + dot n x y) - dot n u y * dot n x v)).
  { pose proof (H 1 ltac:(lra)) as P. pose proof (H (-1) ltac:(lra)) as Q.
    pose proof (f_equal (Rmult (1 + a)) P). pose proof (f_equal (Rmult (1 - a)) Q). lra. }
  intros p P. set (C := fun i j => A i j + Id (S n) i * (p - a) * Id i j).
  assert (K : C (S n) (S n) = p) by (unfold C, A, a; rewrite Id_same; ring).
  rewrite <- (det_linear (S n) (S n) (p - a) A B C), det_reduced, K by (lia || lra || (intros; unfold B, C; by_places; lra)).
  set (less := fun (w : vector) i => w i - (u i * v (S n) + x i * y (S n)) * w (S n) / p).
  rewrite (det_ext n _ (fun i j => Id i j + less u i * v j + less x i * y j)), IH
    by (intros; unfold C, A, less; by_places; now field).
  assert (L : forall w z, dot n (less w) z = dot n w z - (dot n u z * v (S n) + dot n x z * y (S n)) * w (S n) / p).
  { intros. unfold less. generalize (v (S n)) (y (S n)) (w (S n)). clear. intros. by_entries n. }
  rewrite !L. unfold dot, a. rewrite !sum_next. now field.
Qed.
