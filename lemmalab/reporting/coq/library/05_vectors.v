Definition dot d (x y : vector) := sum 1 d (fun i => x i * y i).

Definition norm d x := sqrt (dot d x x).

Definition norm_1 d (x : vector) := sum 1 d (fun i => Rabs (x i)).

Definition norm_max d (x : vector) := maximum 1 d (fun i => Rabs (x i)).

Definition norm_p p d (x : vector) := power (sum 1 d (fun i => power (Rabs (x i)) p)) (1 / p).

(* Inner products and norms. *)
Ltac by_entries d := unfold dot; by_range 1%nat d; lra.

Lemma dot_square d x : 0 <= dot d x x.
Proof. apply termwise. intros. apply Rle_0_sqr. Qed.

Lemma dot_flip d x y : dot d x y = dot d y x.
Proof. by_entries d. Qed.

Lemma dot_ext d x y u v : (forall i, (1 <= i <= d)%nat -> x i = u i) ->
  (forall i, (1 <= i <= d)%nat -> y i = v i) -> dot d x y = dot d u v.
Proof. intros X Y. apply over_ext. intros. now rewrite X, Y. Qed.

Lemma dot_scaled d a b x y u v : (forall i, (1 <= i <= d)%nat -> u i = a * x i) ->
  (forall i, (1 <= i <= d)%nat -> v i = b * y i) -> dot d u v = a * b * dot d x y.
Proof. intros X Y. apply sum_scaled. intros. rewrite X, Y by trivial. ring. Qed.

Lemma dot_Id d k x : (1 <= k <= d)%nat -> dot d (Id k) x = x k.
Proof. apply sum_pick. Qed.

Lemma dot_equal {d} {x y : vector} : (forall i, (1 <= i <= d)%nat -> x i = y i) ->
  forall w, dot d w (fun i => y i - x i) = 0.
Proof. intros E w. apply sum_zero. intros. rewrite E by trivial. ring. Qed.

Lemma dot_zero d x : dot d x x <= 0 -> forall i, (1 <= i <= d)%nat -> x i = 0.
Proof.
  intros Z i K. pose proof (one_term 1 d (fun i => x i * x i) (fun i _ => Rle_0_sqr (x i)) i K).
  unfold dot in Z. nra.
Qed.

Lemma norm_pos d x : 0 <= norm d x.
Proof. apply sqrt_pos. Qed.

Lemma norm_square d x : norm d x * norm d x = dot d x x.
Proof. apply sqrt_sqrt, dot_square. Qed.

Lemma sqrt_scaled c {a b} : 0 <= b -> a = c * c * b -> sqrt a = Rabs c * sqrt b.
Proof. intros B ->. rewrite <- sqrt_Rsqr_abs. exact (sqrt_mult _ _ (Rle_0_sqr c) B). Qed.

Lemma norm_scaled d c x y : (forall i, (1 <= i <= d)%nat -> x i = c * y i) ->
  norm d x = Rabs c * norm d y.
Proof. intro E. apply sqrt_scaled; [apply dot_square | now apply dot_scaled]. Qed.

Lemma under_roots {a b c} : 0 <= a -> 0 <= b -> c * c <= a * b -> Rabs c <= sqrt a * sqrt b.
Proof. intros A B C. rewrite <- sqrt_mult, <- sqrt_Rsqr_abs by trivial. now apply sqrt_le_1_alt. Qed.

Lemma schwarz d x y : dot d x y * dot d x y <= dot d x x * dot d y y.
Proof. apply cauchy; intros; try apply Rle_0_sqr. lra. Qed.

Lemma holder_norm d x y : Rabs (dot d x y) <= norm d x * norm d y.
Proof. apply under_roots; auto using dot_square, schwarz. Qed.

Lemma holder_norm_1 d x y : Rabs (dot d x y) <= norm_1 d x * norm_max d y.
Proof.
  unfold norm_1. rewrite Rmult_comm, <- sum_times. apply (Rle_trans _ _ _ (abs_sum _ _ _)), sum_le.
  intros i K. rewrite Rabs_mult, Rmult_comm. apply Rmult_le_compat_r; [apply Rabs_pos|].
  now apply (largest 1 d (fun i => Rabs (y i)) ltac:(lia)).
Qed.

Lemma holder_norm_max d x y : Rabs (dot d x y) <= norm_max d x * norm_1 d y.
Proof. rewrite dot_flip, Rmult_comm. apply holder_norm_1. Qed.

Lemma roots_add {a b c s} : 0 <= a -> 0 <= b -> Rabs c <= sqrt a * sqrt b -> s = a + b + 2 * c ->
  sqrt s <= sqrt a + sqrt b.
Proof.
  intros A B C ->. pose proof (sqrt_pos a). pose proof (sqrt_pos b). pose proof (Rle_abs c).
  rewrite <- (sqrt_square (sqrt a + sqrt b)) by lra. apply sqrt_le_1_alt.
  pose proof (sqrt_sqrt a A). pose proof (sqrt_sqrt b B). lra.
Qed.

Lemma dot_sum d x y :
  dot d (fun i => x i + y i) (fun i => x i + y i) = dot d x x + dot d y y + 2 * dot d x y.
Proof. by_entries d. Qed.

Lemma triangle_norm d x y : norm d (fun i => x i + y i) <= norm d x + norm d y.
Proof. exact (roots_add (dot_square d x) (dot_square d y) (holder_norm d x y) (dot_sum d x y)). Qed.

Lemma triangle_norm_1 d x y : norm_1 d (fun i => x i + y i) <= norm_1 d x + norm_1 d y.
Proof. unfold norm_1. rewrite <- (sum_plus eq_refl eq_refl). apply sum_le. intros. apply Rabs_triang. Qed.

Lemma triangle_norm_max d x y : norm_max d (fun i => x i + y i) <= norm_max d x + norm_max d y.
Proof.
  unfold norm_max. destruct d; [rewrite !over_none by lia; lra|]. assert (D : (1 <= S d)%nat) by lia.
  destruct (largest 1 _ (fun i => Rabs (x i + y i)) D) as (_ & k & K & ->).
  apply (Rle_trans _ _ _ (Rabs_triang _ _)), Rplus_le_compat;
    [apply (largest 1 _ (fun i => Rabs (x i)) D) | apply (largest 1 _ (fun i => Rabs (y i)) D)]; exact K.
Qed.

Lemma exp_le a b : a <= b -> exp a <= exp b.
Proof. intros [H| ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma exp_convex l m a b : 0 <= l -> 0 <= m -> l + m = 1 -> exp (l * a + m * b) <= l * exp a + m * exp b.
Proof.
  intros L M E. set (c := l * a + m * b).
  assert (T : forall x, exp c * (1 + x - c) <= exp x).
  { intro x. replace (exp x) with (exp c * exp (x - c)) by (rewrite <- exp_plus; f_equal; ring).
    pose proof (exp_ineq1_le (x - c)). pose proof (exp_pos c). nra. }
  apply (le_moved (Rplus_le_compat _ _ _ _ (Rmult_le_compat_l _ _ _ L (T a)) (Rmult_le_compat_l _ _ _ M (T b)))).
  generalize (exp c). intro. unfold c. replace m with (1 - l) by lra. ring.
Qed.

Lemma young p q a b : 1 <= p -> 1 <= q -> 1 / p + 1 / q = 1 ->
  exp (a / p + b / q) <= exp a / p + exp b / q.
Proof.
  intros P Q E. replace (a / p + b / q) with (/ p * a + / q * b) by lra.
  pose proof (exp_convex (/ p) (/ q) a b). pose proof (Rinv_0_lt_compat p). pose proof (Rinv_0_lt_compat q). lra.
Qed.

Lemma holder_norm_p p q d x y : 1 <= p -> 1 <= q -> 0 + 1 / p + 1 / q = 1 ->
  Rabs (dot d x y) <= norm_p p d x * norm_p q d y.
Proof.
  intros P Q E. rewrite Rplus_0_l in E. unfold norm_p.
  assert (W : forall r (z : vector) i, 0 <= power (Rabs (z i)) r) by (intros; apply power_weak, Rabs_pos).
  set (A := sum 1 d (fun i => power (Rabs (x i)) p)). set (B := sum 1 d (fun i => power (Rabs (y i)) q)).
  assert (N : 0 <= power A (1 / p) * power B (1 / q)) by (apply Rmult_le_pos; apply power_weak, termwise; auto).
  assert (T : forall i, (1 <= i <= d)%nat -> Rabs (x i * y i) <=
    power A (1 / p) * power B (1 / q) * (power (Rabs (x i)) p / A / p + power (Rabs (y i)) q / B / q)).
  { intros i I. pose proof (one_term 1 d _ (fun i _ => W p x i) i I : _ <= A) as X.
    pose proof (one_term 1 d _ (fun i _ => W q y i) i I : _ <= B) as Y. cbv beta in X, Y.
    destruct (Req_dec (x i * y i) 0) as [->|[U%Rabs_pos_lt V%Rabs_pos_lt]%Rmult_neq_0_reg].
    - rewrite Rabs_R0. pose proof (W p x i). pose proof (W q y i).
      apply Rmult_le_pos, Rplus_le_le_0_compat; trivial; repeat apply Rmult_le_pos; trivial; apply inv_weak; simpl; lra.
    - assert (0 < A /\ 0 < B) as [C D] by (pose proof (power_facts p U); pose proof (power_facts q V); lra).
      pose proof (young p q (p * ln (Rabs (x i)) + - ln A) (q * ln (Rabs (y i)) + - ln B) P Q E) as H.
      rewrite (exp_plus (p * _)), (exp_plus (q * _)), !exp_Ropp, !exp_ln, <- !power_above in H by trivial.
      refine (Rle_trans _ _ _ (Req_le _ _ _) (Rmult_le_compat_l _ _ _ N H)).
      rewrite !power_above, <- !exp_plus, Rabs_mult, <- (exp_ln _ U), <- (exp_ln _ V), <- exp_plus, !ln_exp by trivial.
      f_equal. field. lra. }
  apply (Rle_trans _ _ _ (abs_sum _ _ _)), (Rle_trans _ _ _ (sum_le _ _ _ _ T)). rewrite sum_times.
  apply (Rle_trans _ (power A (1 / p) * power B (1 / q) * 1)); [apply Rmult_le_compat_l; trivial | lra].
  rewrite (sum_linear 1 d (/ A / p) (/ B / q) (fun i => power (Rabs (x i)) p) (fun i => power (Rabs (y i)) q))
    by (intros; lra). fold A B. rewrite <- E at 1.
  assert (S : forall r C, 1 <= r -> / C / r * C <= 1 / r).
  { intros r C R. pose proof (Rinv_0_lt_compat r). destruct (Req_dec C 0) as [->|]; [|right; field]; lra. }
  apply Rplus_le_compat; auto.
Qed.

Lemma norm_ext d x y : (forall i, (1 <= i <= d)%nat -> x i = y i) -> norm d x = norm d y.
Proof. intro E. exact (f_equal sqrt (dot_ext d _ _ _ _ E E)). Qed.

Lemma norm_1_ext d x y : (forall i, (1 <= i <= d)%nat -> x i = y i) -> norm_1 d x = norm_1 d y.
Proof. intro E. apply over_ext. intros. now rewrite E. Qed.

Lemma norm_max_ext d x y : (forall i, (1 <= i <= d)%nat -> x i = y i) -> norm_max d x = norm_max d y.
Proof. intro E. apply over_ext. intros. now rewrite E. Qed.
