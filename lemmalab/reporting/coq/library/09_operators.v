(* The operator norm. *)
Lemma operator_top m n A : (1 <= n)%nat -> exists u, dot n u u = 1 /\ norm m (matvec n A u) = operator m n A /\
  operator m n A ^ 2 = eigmax n (matmul m (transpose A) A).
Proof.
  intro N. destruct (eigenvector n (matmul m (transpose A) A) N) as (u & U & E). exists u.
  rewrite form_product in E. replace (operator m n A) with (norm m (matvec n A u)).
  - repeat split; trivial. rewrite <- E, <- norm_square. ring.
  - symmetry. apply sup_is; eauto. intros r (v & V & ->). apply sqrt_le_1_alt.
    rewrite E, <- form_product, <- Rmult_1_r, <- V. now apply rayleigh.
Qed.

Lemma operator_pos m n A : (1 <= n)%nat -> 0 <= operator m n A.
Proof. intro N. destruct (operator_top m n A N) as (u & _ & <- & _). apply norm_pos. Qed.

Lemma operator_attained m n A : (1 <= n)%nat -> exists u, norm n u = 1 /\ norm m (matvec n A u) = operator m n A.
Proof. intro N. destruct (operator_top m n A N) as (u & U & E & _). exists u. unfold norm at 1. now rewrite U, sqrt_1. Qed.

Lemma operator_square m n A : (1 <= n)%nat -> operator m n A ^ 2 = eigmax n (matmul m (transpose A) A).
Proof. intro N. now destruct (operator_top m n A N). Qed.

Lemma operator_squares m n A x : (1 <= n)%nat ->
  dot m (matvec n A x) (matvec n A x) <= operator m n A ^ 2 * dot n x x.
Proof. intro N. rewrite operator_square, <- form_product by trivial. now apply rayleigh. Qed.

Lemma operator_bound m n A : (1 <= n)%nat -> forall x, norm m (matvec n A x) <= operator m n A * norm n x.
Proof.
  intros N x. apply from_squares; [auto using Rmult_le_pos, operator_pos, norm_pos|].
  pose proof (operator_squares m n A x N) as H. rewrite <- !norm_square in H. lra.
Qed.

Lemma operator_le m n A c : (1 <= n)%nat -> (forall u, norm n u = 1 -> norm m (matvec n A u) <= c) -> operator m n A <= c.
Proof. intros N H. destruct (operator_attained m n A N) as (u & U & <-). auto. Qed.

Lemma operator_unit m n A {u} : (1 <= n)%nat -> norm n u = 1 -> norm m (matvec n A u) <= operator m n A.
Proof. intros N U. pose proof (operator_bound m n A N u) as H. rewrite U in H. lra. Qed.

Lemma operator_scaled m n c A B : (1 <= n)%nat -> entrywise m n (fun i j => A i j = c * B i j) ->
  operator m n A = Rabs c * operator m n B.
Proof.
  intros N E. assert (F : forall u, norm m (matvec n A u) = Rabs c * norm m (matvec n B u)).
  { intro. apply norm_scaled. intros. apply sum_scaled. intros. rewrite E by trivial. ring. }
  apply Rle_antisym.
  - apply operator_le; trivial. intros. rewrite F. auto using Rmult_le_compat_l, Rabs_pos, operator_unit.
  - destruct (operator_attained m n B N) as (u & U & <-). rewrite <- F. now apply operator_unit.
Qed.

Lemma operator_form m n A u v : (1 <= n)%nat -> dot m u (matvec n A v) <= norm m u * (operator m n A * norm n v).
Proof.
  intro N. apply (Rle_trans _ _ _ (Rle_abs _)), (Rle_trans _ _ _ (holder_norm _ _ _)).
  auto using Rmult_le_compat_l, norm_pos, operator_bound.
Qed.

Lemma operator_transposed m n A : (1 <= m)%nat -> (1 <= n)%nat -> operator m n A = operator n m (transpose A).
Proof.
  enough (H : forall m n A, (1 <= m)%nat -> (1 <= n)%nat -> operator n m (transpose A) <= operator m n A)
    by (intros; apply Rle_antisym; [apply (H n m (transpose A)) | apply H]; trivial).
  clear. intros m n A M N. apply operator_le; trivial. intros u U. set (w := matvec m (transpose A) u).
  pose proof (operator_form m n A u w N) as H.
  rewrite <- adjoint, (dot_ext n _ w w w), <- norm_square, U in H by (intros; trivial; apply dot_flip).
  pose proof (operator_pos m n A N). pose proof (norm_pos n w). nra.
Qed.

Lemma operator_frobenius m n A : (1 <= n)%nat -> operator m n A <= frobenius m n A.
Proof.
  intro N. destruct (operator_top m n A N) as (u & U & <- & _). apply sqrt_le_1_alt.
  rewrite <- Rmult_1_r, <- U. apply matvec_frobenius.
Qed.

Lemma columns_bounded m n A : (1 <= n)%nat -> inner m n A A <= INR n * operator m n A ^ 2.
Proof.
  intro N. rewrite operator_square, inner_transposed by trivial. apply (trace_top n (matmul m (transpose A) A) N).
Qed.

Lemma rows_bounded m n A : (1 <= m)%nat -> (1 <= n)%nat -> inner m n A A <= INR m * operator m n A ^ 2.
Proof. intros M N. rewrite inner_transposed, operator_transposed by trivial. now apply columns_bounded. Qed.

Lemma top_operator d A : (1 <= d)%nat -> eigmax d A <= operator d d A.
Proof.
  intro D. apply eigmax_le; trivial. intro v. rewrite form_matvec, <- norm_square.
  pose proof (operator_form d d A v v D). lra.
Qed.

Lemma bottom_operator d A : (1 <= d)%nat -> eigmax d (fun i j => - A i j) <= operator d d A.
Proof.
  intro D. apply (Rle_trans _ _ _ (top_operator _ _ D)).
  rewrite (operator_scaled d d (-1) _ A), Rabs_left by (trivial; intros; lra). lra.
Qed.

Lemma triangle_operator m n A B : (1 <= n)%nat ->
  operator m n (fun i j => A i j + B i j) <= operator m n A + operator m n B.
Proof.
  intro N. apply operator_le; trivial. intros u U.
  rewrite (norm_scaled m 1 _ (fun i => matvec n A u i + matvec n B u i)), Rabs_R1, Rmult_1_l
    by (clear; intros; unfold matvec; by_entries n).
  apply (Rle_trans _ _ _ (triangle_norm _ _ _)), Rplus_le_compat; now apply operator_unit.
Qed.

Lemma operator_product m k n A B : (1 <= k)%nat -> (1 <= n)%nat ->
  operator m n (matmul k A B) <= operator m k A * operator k n B.
Proof.
  intros K N. apply operator_le; trivial. intros u U.
  rewrite (norm_scaled m 1 _ (matvec k A (matvec n B u))), Rabs_R1, Rmult_1_l by (intros; rewrite matvec_matmul; ring).
  apply (Rle_trans _ _ _ (operator_bound _ _ _ K _)), Rmult_le_compat_l; auto using operator_pos, operator_unit.
Qed.

Lemma frobenius_left m k n A B : (1 <= k)%nat -> frobenius m n (matmul k A B) <= operator m k A * frobenius k n B.
Proof.
  intro K. apply from_squares; [auto using Rmult_le_pos, operator_pos, frobenius_pos|].
  enough (inner m n (matmul k A B) (matmul k A B) <= operator m k A ^ 2 * inner k n B B) as H
    by (rewrite <- !frobenius_square in H; lra).
  rewrite (inner_transposed m), (inner_transposed k). unfold inner. rewrite <- sum_times. apply sum_le.
  intros. now apply (operator_squares m k A (transpose B i)).
Qed.

Lemma frobenius_right m k n A B : (1 <= k)%nat -> (1 <= n)%nat ->
  frobenius m n (matmul k A B) <= frobenius m k A * operator k n B.
Proof.
  intros K N. apply (le_moved (frobenius_left n k m (transpose B) (transpose A) K)).
  rewrite <- operator_transposed, Rmult_comm by trivial. unfold frobenius.
  rewrite (inner_transposed m k), (inner_transposed m n). do 2 f_equal.
  apply over_ext. intros. apply dot_ext; intros; apply dot_flip.
Qed.

(* Symmetric matrices. *)
Lemma sandwiched {d A} a b v : symmetric d A -> a <= b ->
  (forall v, a * dot d v v <= form d A v v <= b * dot d v v) ->
  dot d (matvec d A v) (matvec d A v) + a * b * dot d v v <= (a + b) * form d A v v.
Proof.
  intros Y O H. set (B := fun i j => A i j - a * Id i j). set (w := fun i => matvec d A v i - a * v i).
  assert (F : forall u v, form d B u v = form d A u v - a * dot d u v)
    by (intros; rewrite (form_linear d 1 (- a) A Id B), form_Id; intros; unfold B; ring).
  assert (P : psd d B) by (intro u; rewrite F; specialize (H u); lra).
  assert (Z : symmetric d B) by (intros i I j J; unfold B; now rewrite Y, Id_flip).
  assert (E : form d B w v = dot d w w /\
    dot d w w = dot d (matvec d A v) (matvec d A v) - 2 * a * form d A v v + a * a * dot d v v).
  { rewrite F, !form_matvec. unfold w. generalize (matvec d A v). clear. split; by_entries d. }
  pose proof (psd_schwarz w v Z P) as C. destruct E as [E G]. rewrite E in C.
  enough (dot d w w <= (b - a) * form d B v v) as Q by (rewrite F in Q; lra).
  assert (U : form d B w w <= (b - a) * dot d w w) by (rewrite F; specialize (H w); lra).
  pose proof (Rmult_le_compat_r _ _ _ (P v) U). destruct (dot_square d w) as [W| <-].
  - apply (Rmult_le_reg_l _ _ _ W). lra.
  - apply Rmult_le_pos, P. lra.
Qed.

Lemma bottom_top d A : (1 <= d)%nat -> eigmin d A <= eigmax d A.
Proof.
  intro D. pose proof (Rle_trans _ _ _ (rayleigh_min d A (Id 1) D) (rayleigh d A _ D)) as H.
  rewrite Id_unit in H by lia. lra.
Qed.

Lemma symmetric_between d A : (1 <= d)%nat -> symmetric d A -> forall v,
  form d (fun i j => matmul d A A i j + eigmax d A * eigmin d A * Id i j) v v <=
  form d (fun i j => (eigmax d A + eigmin d A) * A i j) v v.
Proof.
  intros D Y v. rewrite form_times, (form_linear d 1 (eigmax d A * eigmin d A) (matmul d A A) Id), form_Id,
    form_twice by (trivial; intros; ring).
  pose proof (sandwiched _ _ v Y (bottom_top d A D) (fun v => conj (rayleigh_min d A v D) (rayleigh d A v D))). lra.
Qed.

Lemma symmetric_operator d A : (1 <= d)%nat -> symmetric d A -> operator d d A = Rmax (eigmax d A) (- eigmin d A).
Proof.
  intros D Y. apply Rle_antisym.
  - pose proof (Rmax_l (eigmax d A) (- eigmin d A)) as T. pose proof (Rmax_r (eigmax d A) (- eigmin d A)) as B.
    revert T B. generalize (Rmax (eigmax d A) (- eigmin d A)). intros c T B. pose proof (bottom_top d A D).
    destruct (operator_top d d A D) as (u & U & <- & _). apply from_squares; [lra|]. rewrite norm_square.
    apply (le_moved (sandwiched (- c) c u Y ltac:(lra) ltac:(intro v; pose proof (rayleigh d A v D);
      pose proof (rayleigh_min d A v D); pose proof (dot_square d v); nra))). rewrite U. ring.
  - unfold eigmin. rewrite Ropp_involutive. auto using Rmax_lub, top_operator, bottom_operator.
Qed.

Lemma psd_bottom d A : (1 <= d)%nat -> above_zero d A -> 0 <= eigmin d A.
Proof. intros D P. apply eigmin_ge; trivial. intro. rewrite Rmult_0_l. now apply psd_of. Qed.

Lemma psd_operator d A : (1 <= d)%nat -> symmetric d A -> above_zero d A -> operator d d A = eigmax d A.
Proof.
  intros D Y P. rewrite symmetric_operator by trivial. apply Rmax_left.
  pose proof (psd_bottom d A D P). pose proof (bottom_top d A D). lra.
Qed.

Lemma psd_square d A : (1 <= d)%nat -> symmetric d A -> above_zero d A ->
  forall v, form d (matmul d A A) v v <= form d (fun i j => eigmax d A * A i j) v v.
Proof.
  intros D Y P v. rewrite form_times, form_twice by trivial.
  apply (le_moved (sandwiched 0 _ v Y (Rle_trans _ _ _ (psd_bottom d A D P) (bottom_top d A D))
    ltac:(split; [rewrite Rmult_0_l; now apply psd_of | now apply rayleigh]))). ring.
Qed.

Lemma trace_of_product d A B : symmetric d A -> above_zero d A -> above_zero d B -> 0 <= trace d (matmul d A B).
Proof.
  intros Y P Q. apply (psd_inner (X := transpose B) Y (psd_of P)). intro. rewrite form_transposed. now apply psd_of.
Qed.

Lemma inner_Id d A : inner d d Id A = trace d A.
Proof. apply over_ext. intros. now apply dot_Id. Qed.

Lemma inner_trace {d A} X c : symmetric d A -> above_zero d A -> (forall v, form d X v v <= c * dot d v v) ->
  inner d d X A <= c * trace d A.
Proof.
  intros Y P H. apply (le_moved (psd_inner (X := fun i j => c * Id i j - X i j) Y (psd_of P)
    ltac:(intro v; rewrite (form_linear d c (-1) Id X), form_Id by (intros; ring); specialize (H v); lra))).
  rewrite (inner_linear d d c (-1) Id A X A), inner_Id by (intros; ring). ring.
Qed.

Lemma psd_top d A : (1 <= d)%nat -> symmetric d A -> above_zero d A -> eigmax d A <= trace d A.
Proof.
  intros D Y P. apply eigmax_le; trivial. intro v. rewrite form_inner, inner_flip, Rmult_comm.
  apply inner_trace; trivial. intro. rewrite form_outer. apply schwarz.
Qed.

(* The nuclear norm. *)
Lemma operator_zero m n : (1 <= n)%nat -> operator m n (fun _ _ => 0) = 0.
Proof. intro. rewrite (operator_scaled m n 0 _ Id), Rabs_R0; trivial; intros; ring. Qed.

Lemma nuclear_lub m n A : (1 <= n)%nat ->
  is_lub (fun r => exists B, operator m n B <= 1 /\ r = inner m n B A) (nuclear m n A).
Proof.
  intro N. apply (sup_lub _ (inner m n (fun _ _ => 0) A) (sqrt (INR n) * frobenius m n A)).
  - eexists. split; trivial. rewrite operator_zero; trivial; lra.
  - intros r (B & O & ->). apply (Rle_trans _ _ _ (Rle_abs _)), (Rle_trans _ _ _ (holder_frobenius _ _ _ _)).
    apply Rmult_le_compat_r, sqrt_le_1_alt, (Rle_trans _ _ _ (columns_bounded m n B N)); [apply frobenius_pos|].
    pose proof (Rmult_le_compat_l _ _ _ (pos_INR n) (to_squares _ _ (operator_pos m n B N) O)). lra.
Qed.

Lemma nuclear_le m n A c : (1 <= n)%nat -> (forall B, operator m n B <= 1 -> inner m n B A <= c) -> nuclear m n A <= c.
Proof. intros N H. apply (nuclear_lub m n A N). intros r (B & O & ->). auto. Qed.

Lemma nuclear_ge m n A B : (1 <= n)%nat -> operator m n B <= 1 -> inner m n B A <= nuclear m n A.
Proof. intros N O. apply (nuclear_lub m n A N). eauto. Qed.

Lemma nuclear_pos m n A : (1 <= n)%nat -> 0 <= nuclear m n A.
Proof.
  intro N. apply (le_moved (nuclear_ge m n A (fun _ _ => 0) N ltac:(rewrite operator_zero; trivial; lra))).
  rewrite (inner_scaled m n 0 A A); intros; ring.
Qed.

Lemma holder_operator m n B A : (1 <= n)%nat -> Rabs (inner m n B A) <= operator m n B * nuclear m n A.
Proof.
  intro N. destruct (operator_pos m n B N) as [O|O].
  - assert (H : forall s, Rabs s = 1 -> s * inner m n B A <= operator m n B * nuclear m n A).
    { intros s S. pose proof (nuclear_ge m n A (fun i j => s / operator m n B * B i j) N) as H.
      rewrite (operator_scaled m n (s / operator m n B) (fun _ _ => _) B), (inner_scaled m n (s / operator m n B) B A) in H
        by (trivial; intros; ring).
      unfold Rdiv in H. rewrite Rabs_mult, S, Rabs_inv, Rabs_pos_eq in H by lra.
      apply (le_moved (Rmult_le_compat_l _ _ _ (Rlt_le _ _ O) (H ltac:(right; field; lra)))). field. lra. }
    pose proof (H 1 Rabs_R1). pose proof (H (-1) ltac:(rewrite Rabs_left; lra)). apply abs_lub; lra.
  - pose proof (columns_bounded m n B N) as H. pose proof (holder_frobenius m n B A) as F.
    unfold frobenius at 1 in F. rewrite <- O in *. rewrite sqrt_neg_0 in F; lra.
Qed.

Lemma holder_nuclear m n A B : (1 <= n)%nat -> Rabs (inner m n A B) <= nuclear m n A * operator m n B.
Proof. rewrite inner_flip, Rmult_comm. apply holder_operator. Qed.

Lemma frobenius_nuclear m n A : (1 <= n)%nat -> frobenius m n A <= nuclear m n A.
Proof.
  intro N. pose proof (Rle_trans _ _ _ (Rle_abs _) (holder_operator m n A A N)) as H. rewrite <- frobenius_square in H.
  pose proof (nuclear_pos m n A N) as P. pose proof (Rmult_le_compat_r _ _ _ P (operator_frobenius m n A N)). nra.
Qed.

Lemma nuclear_scaled m n c A B : (1 <= n)%nat -> entrywise m n (fun i j => A i j = c * B i j) ->
  nuclear m n A = Rabs c * nuclear m n B.
Proof.
  intros N E. assert (H : forall c A B, entrywise m n (fun i j => A i j = c * B i j) -> nuclear m n A <= Rabs c * nuclear m n B).
  { clear - N. intros c A B E. apply nuclear_le; trivial. intros X O.
    rewrite (inner_scaled m n c X B) by (intros; rewrite E by trivial; ring).
    apply (Rle_trans _ _ _ (Rle_abs _)). rewrite Rabs_mult. apply Rmult_le_compat_l; [apply Rabs_pos|].
    pose proof (holder_operator m n X B N). pose proof (Rmult_le_compat_r _ _ _ (nuclear_pos m n B N) O). lra. }
  apply Rle_antisym; auto. destruct (Req_dec c 0) as [->|C]; [rewrite Rabs_R0, Rmult_0_l; now apply nuclear_pos|].
  apply (le_moved (Rmult_le_compat_l _ _ _ (Rabs_pos c) (H (/ c) B A ltac:(intros; cbv beta; rewrite E by trivial; now field)))).
  rewrite Rabs_inv. field. now apply Rabs_no_R0.
Qed.

Lemma triangle_nuclear m n A B : (1 <= n)%nat -> nuclear m n (fun i j => A i j + B i j) <= nuclear m n A + nuclear m n B.
Proof.
  intro N. apply nuclear_le; trivial. intros X O. rewrite (inner_linear m n 1 1 X A X B), !Rmult_1_l by (intros; ring).
  auto using Rplus_le_compat, nuclear_ge.
Qed.

Lemma psd_nuclear d A : (1 <= d)%nat -> symmetric d A -> above_zero d A -> nuclear d d A = trace d A.
Proof.
  intros D Y P. apply Rle_antisym.
  - apply nuclear_le; trivial. intros X O. rewrite <- Rmult_1_l. apply inner_trace; trivial. intro v.
    apply (Rle_trans _ _ _ (rayleigh d X v D)), Rmult_le_compat_r, (Rle_trans _ _ _ (top_operator d X D) O). apply dot_square.
  - rewrite <- inner_Id. apply nuclear_ge, operator_le; trivial. intros u <-. right. unfold norm. f_equal.
    apply dot_ext; intros; now apply dot_Id.
Qed.

(* Each of these depends only on the entries within the matrix. *)
Lemma frobenius_ext m n A B : entrywise m n (fun i j => A i j = B i j) -> frobenius m n A = frobenius m n B.
Proof. intro E. rewrite (frobenius_scaled m n 1 A B), Rabs_R1; intros; rewrite ?E by trivial; ring. Qed.

Lemma operator_ext m n A B : (1 <= n)%nat -> entrywise m n (fun i j => A i j = B i j) -> operator m n A = operator m n B.
Proof. intros N E. rewrite (operator_scaled m n 1 A B N), Rabs_R1; intros; rewrite ?E by trivial; ring. Qed.

Lemma nuclear_ext m n A B : (1 <= n)%nat -> entrywise m n (fun i j => A i j = B i j) -> nuclear m n A = nuclear m n B.
Proof. intros N E. rewrite (nuclear_scaled m n 1 A B N), Rabs_R1; intros; rewrite ?E by trivial; ring. Qed.

Lemma eigmax_ext d A B : (1 <= d)%nat -> entrywise d d (fun i j => A i j = B i j) -> eigmax d A = eigmax d B.
Proof.
  intros D E. rewrite (eigmax_scaled d 1 A (fun i j => (B i j + B j i) / 2) D), (eigmax_scaled d 1 B (fun i j => (B i j + B j i) / 2) D);
    intros; rewrite ?E by trivial; lra.
Qed.

Lemma eigmin_ext d A B : (1 <= d)%nat -> entrywise d d (fun i j => A i j = B i j) -> eigmin d A = eigmin d B.
Proof. intros D E. apply (f_equal Ropp), eigmax_ext; trivial. intros. now rewrite E. Qed.

Lemma trace_ext d A B : entrywise d d (fun i j => A i j = B i j) -> trace d A = trace d B.
Proof. intro E. apply over_ext. auto. Qed.
