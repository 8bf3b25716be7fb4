(* In a product, the size is that over which it sums. *)
Definition matvec n (A : matrix) (x : vector) i := dot n (A i) x.

Definition vecmat m (x : vector) (A : matrix) j := dot m x (fun i => A i j).

Definition matmul n (A B : matrix) i j := dot n (A i) (fun k => B k j).

Definition transpose (A : matrix) i j := A j i.

Definition outer (x y : vector) i j := x i * y j.

Definition trace d (A : matrix) := sum 1 d (fun i => A i i).

(* The bilinear form u' A v. *)
Definition form d A u v := dot d (vecmat d u A) v.

Definition inner m n (A B : matrix) := sum 1 m (fun i => dot n (A i) (B i)).

Definition frobenius m n A := sqrt (inner m n A A).

Definition symmetric d (A : matrix) :=
  forall i, (1 <= i <= d)%nat -> forall j, (1 <= j <= d)%nat -> A i j = A j i.

(* The least upper bound of a set, if it has one. *)
Definition sup (E : R -> Prop) := match ClassicalDedekindReals.sig_not_dec (bound E /\ ex E) with
  | left H => let H := Classical_Prop.NNPP _ H in proj1_sig (completeness E (proj1 H) (proj2 H))
  | right _ => 0 end.

(* The largest eigenvalue of the symmetric part, as the supremum of the Rayleigh quotient. *)
Definition eigmax d A := sup (fun r => exists v, dot d v v = 1 /\ r = form d A v v).

Definition eigmin d (A : matrix) := - eigmax d (fun i j => - A i j).

Definition operator m n A := sup (fun r => exists v, dot n v v = 1 /\ r = norm m (matvec n A v)).

(* The sum of the singular values, as the dual of the operator norm. *)
Definition nuclear m n A := sup (fun r => exists B, operator m n B <= 1 /\ r = inner m n B A).

Notation entrywise m n P := (forall i, (1 <= i <= m)%nat -> forall j, (1 <= j <= n)%nat -> P i j : Prop).

Lemma inner_linear m n a b A B C D E F :
  entrywise m n (fun i j => E i j * F i j = a * (A i j * B i j) + b * (C i j * D i j)) ->
  inner m n E F = a * inner m n A B + b * inner m n C D.
Proof. intro H. apply sum_linear. intros. apply sum_linear. auto. Qed.

Lemma inner_scaled m n a A B E F : entrywise m n (fun i j => E i j * F i j = a * (A i j * B i j)) ->
  inner m n E F = a * inner m n A B.
Proof. intro H. apply sum_scaled. intros. apply sum_scaled. auto. Qed.

Lemma inner_equal {m n} {A B : matrix} : entrywise m n (fun i j => A i j = B i j) ->
  forall W, inner m n W (fun i j => B i j - A i j) = 0.
Proof. intros E W. apply sum_zero. intros i I. apply (dot_equal (E i I)). Qed.

Lemma inner_flip m n A B : inner m n A B = inner m n B A.
Proof. apply over_ext. intros. apply dot_flip. Qed.

Lemma inner_transposed m n A B : inner m n A B = inner n m (transpose A) (transpose B).
Proof. apply sum_swap. Qed.

Lemma inner_square m n A : 0 <= inner m n A A.
Proof. apply termwise. intros. apply dot_square. Qed.

Lemma frobenius_pos m n A : 0 <= frobenius m n A.
Proof. apply sqrt_pos. Qed.

Lemma frobenius_square m n A : frobenius m n A * frobenius m n A = inner m n A A.
Proof. apply sqrt_sqrt, inner_square. Qed.

Lemma frobenius_scaled m n c A B : entrywise m n (fun i j => A i j = c * B i j) ->
  frobenius m n A = Rabs c * frobenius m n B.
Proof. intro E. apply sqrt_scaled, inner_scaled; [apply inner_square|]. intros. rewrite E by trivial. ring. Qed.

Lemma holder_frobenius m n A B : Rabs (inner m n A B) <= frobenius m n A * frobenius m n B.
Proof. apply under_roots; try apply inner_square. apply cauchy; auto using dot_square, schwarz. Qed.

Lemma triangle_frobenius m n A B :
  frobenius m n (fun i j => A i j + B i j) <= frobenius m n A + frobenius m n B.
Proof.
  apply (roots_add (inner_square m n A) (inner_square m n B) (holder_frobenius m n A B)).
  unfold inner. by_range 1%nat m; rewrite ?dot_sum; lra.
Qed.

Lemma adjoint m n A u v : dot n (vecmat m u A) v = dot m u (matvec n A v).
Proof.
  unfold dot at 2. rewrite (sum_out 1 m 1 n u (fun i j => A i j * v j)) by trivial.
  apply over_ext. intros. rewrite Rmult_comm. symmetry. apply sum_scaled. intros. ring.
Qed.

Lemma form_matvec d A u v : form d A u v = dot d u (matvec d A v).
Proof. apply adjoint. Qed.

Lemma form_inner d A u v : form d A u v = inner d d A (outer u v).
Proof.
  rewrite form_matvec. apply over_ext. intros. symmetry. apply sum_scaled. unfold outer. intros. ring.
Qed.

Lemma form_linear d a b A B C u v : entrywise d d (fun i j => C i j = a * A i j + b * B i j) ->
  form d C u v = a * form d A u v + b * form d B u v.
Proof. intro E. rewrite !form_inner. apply inner_linear. intros. rewrite E by trivial. ring. Qed.

Lemma form_times d a A u v : form d (fun i j => a * A i j) u v = a * form d A u v.
Proof. rewrite (form_linear d a 0 A A); intros; ring. Qed.

Lemma form_opposite d A u v : form d (fun i j => - A i j) u v = - form d A u v.
Proof. rewrite (form_linear d (-1) 0 A A); intros; ring. Qed.

Lemma form_Id d u v : form d Id u v = dot d u v.
Proof. rewrite form_matvec. apply dot_ext; trivial. intros. now apply dot_Id. Qed.

Lemma form_transposed d A u v : form d (transpose A) u v = form d A v u.
Proof. rewrite !form_inner, inner_transposed, <- Rmult_1_l. apply inner_scaled. cbv [transpose outer]. intros. ring. Qed.

Lemma form_flip {d A} u v : symmetric d A -> form d A u v = form d A v u.
Proof. intro H. rewrite <- form_transposed, (form_linear d 1 0 A A); intros; [|unfold transpose; rewrite H by trivial]; ring. Qed.

Lemma form_scaled d A c u v : (forall i, (1 <= i <= d)%nat -> u i = c * v i) ->
  form d A u u = c * c * form d A v v.
Proof. intro E. rewrite !form_inner. apply inner_scaled. unfold outer. intros. rewrite !E by trivial. ring. Qed.

Lemma form_pick d A k v : (1 <= k <= d)%nat -> form d A (Id k) v = matvec d A v k.
Proof. rewrite form_matvec. apply dot_Id. Qed.

Lemma form_diagonal d A k : (1 <= k <= d)%nat -> form d A (Id k) (Id k) = A k k.
Proof. intro. rewrite form_pick by trivial. unfold matvec. rewrite dot_flip. now apply dot_Id. Qed.

Lemma Id_unit d k : (1 <= k <= d)%nat -> dot d (Id k) (Id k) = 1.
Proof. intro. now rewrite dot_Id, Id_same. Qed.

Lemma matvec_matmul m n A B v i : matvec n (matmul m A B) v i = matvec m A (matvec n B v) i.
Proof. apply (adjoint m n B (A i) v). Qed.

Lemma form_product m n A B u v :
  form n (matmul m (transpose A) B) u v = dot m (matvec n A u) (matvec n B v).
Proof.
  rewrite form_matvec, (dot_ext n _ _ u (matvec m (transpose A) (matvec n B v))), <- adjoint
    by auto using matvec_matmul. apply dot_ext; trivial. intros. apply dot_flip.
Qed.

Lemma form_twice {d A} v : symmetric d A -> form d (matmul d A A) v v = dot d (matvec d A v) (matvec d A v).
Proof.
  intro H. rewrite <- form_product, !form_inner. apply over_ext. intros. apply dot_ext; trivial.
  intros. apply dot_ext; trivial. intros. now apply H.
Qed.

Lemma form_outer d l v : form d (outer l l) v v = dot d l v * dot d l v.
Proof.
  rewrite form_matvec. apply sum_scaled. intros. unfold matvec.
  rewrite (dot_scaled d (l i) 1 l v); intros; unfold outer; ring.
Qed.

(* Positive semidefinite matrices. The second spelling is that of 0 A <= A in the Loewner order. *)
Notation psd d A := (forall v, 0 <= form d A v v).
Notation above_zero d A := (forall v, form d (fun i j => 0 * A%function i j) v v <= form d A v v).
Lemma psd_of {d A} : above_zero d A -> psd d A.
Proof. intros H v. specialize (H v). rewrite form_times in H. lra. Qed.

Lemma psd_schwarz {d A} u v : symmetric d A -> psd d A ->
  form d A u v * form d A u v <= form d A u u * form d A v v.
Proof.
  intros S P. assert (Q : forall t, 0 <= form d A u u - 2 * t * form d A u v + t * t * form d A v v).
  { intro t. apply (le_moved (P (fun i => u i - t * v i))).
    replace (2 * t * form d A u v) with (t * form d A u v + t * form d A v u) by (rewrite (form_flip v u S); ring).
    rewrite !form_inner. unfold inner, outer. generalize d at 1 3 5 7 9. intro m.
    assert (E : forall r a b, dot d r (fun j => (a - t * b) * (u j - t * v j)) = dot d r (fun j => a * u j)
      - t * dot d r (fun j => a * v j) - t * dot d r (fun j => b * u j) + t * t * dot d r (fun j => b * v j))
      by (clear; intros; by_entries d).
    by_range 1%nat m; rewrite ?E; lra. }
  destruct (P v) as [V|V].
  - apply (le_moved (Rmult_le_pos _ _ (P v) (Q (form d A u v / form d A v v)))). field. lra.
  - rewrite <- V in *. destruct (Req_dec (form d A u v) 0) as [->|]; [lra|].
    specialize (Q ((form d A u u + 1) / form d A u v)). pose proof (P u).
    assert ((form d A u u + 1) / form d A u v * form d A u v = form d A u u + 1) by now field. lra.
Qed.

Lemma sum_next d f : sum 1 (S d) f = sum 1 d f + f (S d).
Proof. destruct d; [unfold over; simpl; ring | apply over_last; lia]. Qed.

(* One step of Cholesky's factorisation: A is l l' plus a matrix B of one order less. *)
Lemma schur {d A} : symmetric (S d) A -> psd (S d) A -> exists (l : vector) B,
  symmetric d B /\ psd d B /\ forall X, inner (S d) (S d) A X = inner d d B X + form (S d) X l l.
Proof.
  intros Y P. assert (N : (1 <= S d <= S d)%nat) by lia.
  pose proof (P (Id (S d))) as Z. rewrite form_diagonal in Z by trivial.
  set (r := / sqrt (A (S d) (S d))). set (l := fun i => r * A (S d) i).
  assert (C : forall v, dot (S d) (A (S d)) v * dot (S d) (A (S d)) v <= A (S d) (S d) * form (S d) A v v).
  { intro v. rewrite <- (form_diagonal (S d) A), <- (form_pick (S d) A (S d) v N : _ = dot _ _ _) by trivial.
    now apply psd_schwarz. }
  assert (R : A (S d) (S d) = 0 /\ r = 0 \/ r * r * A (S d) (S d) = 1).
  { unfold r. destruct Z as [Z| <-]; [right | left; now rewrite sqrt_0, Rinv_0].
    rewrite <- Rinv_mult, sqrt_sqrt by lra. field. lra. }
  assert (L : forall j, (1 <= j <= S d)%nat -> A (S d) j = l (S d) * l j).
  { intros j J. specialize (C (Id j)). rewrite dot_flip, dot_Id in C by trivial. unfold l.
    destruct R as [[R _]|R]; [rewrite R in *; nra | rewrite <- (Rmult_1_l (A _ j)), <- R at 1; ring]. }
  set (B := fun i j => A i j - outer l l i j).
  assert (E : forall X, inner (S d) (S d) A X = inner d d B X + form (S d) X l l).
  { intro X. replace (inner d d B X) with (inner (S d) (S d) B X).
    - rewrite form_inner, (inner_linear _ _ 1 1 B X X (outer l l) A X); intros; unfold B; ring.
    - unfold inner, dot. rewrite sum_next, (sum_zero 1 (S d)), Rplus_0_r; [apply over_ext|]; intros;
        rewrite ?sum_next; unfold B, outer; rewrite ?(Y i) with (j := S d), L by lia; ring. }
  exists l, B. repeat split; trivial.
  - intros i I j J. unfold B, outer. rewrite (Y i) by lia. ring.
  - intro v. specialize (E (outer v v)). rewrite <- !form_inner, form_outer, dot_flip in E.
    rewrite (dot_scaled _ r 1 (A (S d)) v l v) in E by (intros; unfold l; ring).
    pose proof (Rmult_le_compat_l _ _ _ (Rle_0_sqr r) (C v)) as H. unfold Rsqr in H. specialize (P v).
    destruct R as [[_ R]|R]; [rewrite R in E | rewrite <- (Rmult_assoc _ (A _ _)), R in H]; lra.
Qed.

Lemma psd_inner {d A X} : symmetric d A -> psd d A -> psd d X -> 0 <= inner d d A X.
Proof.
  revert A. induction d; intros A Y P Q; [apply Rle_refl|].
  destruct (schur Y P) as (l & B & Z & U & ->). apply Rplus_le_le_0_compat, Q. apply IHd; trivial.
  intro v. apply (le_moved (Q (fun i => if (i <=? d)%nat then v i else 0))). f_equal.
  rewrite !form_inner. unfold inner, dot, outer. rewrite sum_next, (sum_zero 1 (S d)), Rplus_0_r.
  - apply over_ext. intros. rewrite sum_next, (leb_correct_conv d (S d)), !Rmult_0_r, Rplus_0_r by lia.
    apply over_ext. intros. now rewrite !leb_correct by lia.
  - intros. rewrite leb_correct_conv by lia. ring.
Qed.

Lemma singular_or_coercive {d A} : symmetric d A -> psd d A ->
  (exists v, 0 < dot d v v /\ form d A v v = 0) \/ exists k, 0 <= k /\ forall v, dot d v v <= k * form d A v v.
Proof.
  revert A. induction d; intros A Y P; [right; exists 0; split; intros; unfold dot, over; simpl; lra|].
  destruct (schur Y P) as (l & B & Z & U & E).
  assert (F : forall v, form (S d) A v v = form d B v v + (dot d v l + v (S d) * l (S d)) ^ 2).
  { intro v. rewrite form_inner, E, <- form_inner, form_outer. unfold dot. rewrite sum_next. ring. }
  assert (X : forall v c, exists w, dot (S d) w w = dot d v v + c * c /\
    form (S d) A w w = form d B v v + (dot d v l + c * l (S d)) ^ 2).
  { intros v c. set (w := fun i => if (i <=? d)%nat then v i else c). exists w.
    assert (W : forall i, (1 <= i <= d)%nat -> w i = v i) by (intros; unfold w; now rewrite leb_correct by lia).
    replace c with (w (S d)) by (unfold w; now rewrite leb_correct_conv by lia).
    rewrite F, (form_scaled d B 1 w v), (dot_ext d w l v l), <- (dot_ext d w w v v) by (intros; rewrite ?W; trivial; ring).
    split; [apply sum_next | ring]. }
  destruct (Req_dec (l (S d)) 0) as [L|L]; [|destruct (IHd B Z U) as [(v & V & N)|(k & K & C)]].
  - left. destruct (X (fun _ => 0) 1) as (w & G & H). exists w.
    rewrite G, H, L, (form_scaled d B 0 _ l), !(dot_scaled d 0 1 l _ (fun _ => 0) _ (fun _ _ => eq_sym (Rmult_0_l _))
      (fun _ _ => eq_sym (Rmult_1_l _))) by (intros; ring). lra.
  - left. destruct (X v (- dot d v l / l (S d))) as (w & G & H). exists w. rewrite G, H, N.
    split; [apply Rplus_lt_le_0_compat, Rle_0_sqr; trivial | now field].
  - right. pose proof (dot_square d l) as Q. pose proof (pow2_ge_0 (/ l (S d))) as I.
    set (c := 2 * (/ l (S d)) ^ 2). assert (0 <= c) as M by (unfold c; lra).
    pose proof (Rmult_le_pos _ _ M (Rmult_le_pos _ _ Q K)) as O.
    exists (k + c * (dot d l l * k) + c). split; [lra|]. intro v. rewrite F. unfold dot at 1. rewrite sum_next.
    set (s := dot d v l + v (S d) * l (S d)). fold (dot d v v).
    assert (v (S d) * v (S d) <= c * (s ^ 2 + dot d v l * dot d v l))
      by (apply (le_moved (pow2_ge_0 ((s + dot d v l) / l (S d)))); unfold c, s; now field).
    pose proof (Rmult_le_compat_l _ _ _ M (schwarz d v l)).
    pose proof (Rmult_le_compat_l _ _ _ (Rmult_le_pos _ _ M Q) (C v)). pose proof (C v).
    pose proof (Rmult_le_pos _ _ (Rplus_le_le_0_compat _ _ K O) (pow2_ge_0 s)).
    pose proof (Rmult_le_pos _ _ M (U v)). lra.
Qed.
