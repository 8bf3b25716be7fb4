(* g is the gradient of f: in each direction v, the derivative of f at x is the product of g x and v. *)
Definition has_gradient d (f : vector -> R) (g : vector -> vector) :=
  forall x v, derivable_pt_lim (fun t => f (fun i => x i + t * v i)) 0 (dot d (g x) v).

(* g picks a subgradient of f at each point. *)
Definition has_subgradient d (f : vector -> R) (g : vector -> vector) :=
  forall x y, f y + dot d (g y) (fun i => x i - y i) <= f x.

(* With mu = 0, this says that f is convex. *)
Definition strongly_convex d mu (f : vector -> R) := forall x y t, 0 <= t <= 1 ->
  f (fun i => t * x i + (1 - t) * y i) <=
  t * f x + (1 - t) * f y - mu / 2 * t * (1 - t) * norm d (fun i => x i - y i) ^ 2.

Definition lipschitz d G (f : vector -> R) :=
  forall x y, Rabs (f x - f y) <= G * norm d (fun i => x i - y i).

(* A function is L-smooth if this holds of its gradient. *)
Definition lipschitz_map d L (g : vector -> vector) :=
  forall x y, norm d (fun i => g x i - g y i) <= L * norm d (fun i => x i - y i).

(* A convex function with this property is a norm, or a seminorm. *)
Definition homogeneous (f : vector -> R) := forall c x, f (fun i => c * x i) = Rabs c * f x.

Definition monotone d (f : vector -> R) := forall x y : vector,
  (forall i, (1 <= i <= d)%nat -> 0 <= x i) -> (forall i, (1 <= i <= d)%nat -> x i <= y i) -> f x <= f y.

Definition minimises {T} (f : T -> R) x := forall y, f x <= f y.

Lemma at_equal {T} (f : vector -> T) x y : (forall i, x i = y i) -> f x = f y.
Proof. intro E. f_equal. now apply FunctionalExtensionality.functional_extensionality. Qed.

(* The interpolation inequalities, from those definitions. *)
Notation squared d x y := (dot d (fun i => x i - y i) (fun i => x i - y i)).
Notation rise d f g x y := (f x%R - f y%R - dot d (g y%R) (fun i => x%R i - y%R i)).
Definition curves_up d mu (f : vector -> R) (g : vector -> vector) :=
  forall x y, mu * squared d x y / 2 <= rise d f g x y.
Definition curves_down d L (f : vector -> R) (g : vector -> vector) :=
  forall x y, rise d f g x y <= L * squared d x y / 2.

Lemma nearly a b c : (forall e, 0 < e -> exists t, 0 < t < e /\ a <= b + e + c * t) -> a <= b.
Proof.
  intro H. apply Rnot_lt_le. intro L. pose proof (Rabs_pos c). pose proof (Rle_abs c).
  destruct (H ((a - b) / (2 + Rabs c))) as (t & T & E); [apply Rdiv_lt_0_compat; lra|].
  assert ((a - b) / (2 + Rabs c) * (2 + Rabs c) = a - b) by (field; lra). nra.
Qed.

Lemma slope_below {p s} b c : derivable_pt_lim p 0 s ->
  (forall t, 0 < t < 1 -> p t <= p 0 + t * (b + c * t)) -> s <= b.
Proof.
  intros D H. apply (nearly _ _ c). intros e E. destruct (D e E) as [[r P] N]. simpl in N.
  assert (exists t, 0 < t /\ t < e /\ t < r /\ t < 1) as (t & T)
    by (exists (Rmin e (Rmin r 1) / 2); unfold Rmin; repeat destruct Rle_dec; lra).
  exists t. split; [lra|]. specialize (H t ltac:(lra)).
  destruct (Rabs_def2 _ _ (N t ltac:(lra) ltac:(rewrite Rabs_pos_eq; lra))) as [_ Q].
  rewrite Rplus_0_l in Q. enough ((p t - p 0) / t <= b + c * t) by lra.
  apply (Rmult_le_reg_r t); [lra|]. field_simplify; lra.
Qed.

Lemma along_chord {d mu f} x y t : strongly_convex d mu f -> 0 < t < 1 ->
  f (fun i => y i + t * (x i - y i)) <=
  f y + t * (f x - f y - mu * squared d x y / 2 + mu * squared d x y / 2 * t).
Proof.
  intros C T. rewrite (at_equal f _ (fun i => t * x i + (1 - t) * y i)) by (intro; ring).
  rewrite <- norm_square. specialize (C x y t). lra.
Qed.

Lemma convex_up {d mu f g} : has_gradient d f g -> strongly_convex d mu f -> curves_up d mu f g.
Proof.
  intros G C x y. enough (dot d (g y) (fun i => x i - y i) <= f x - f y - mu * squared d x y / 2) by lra.
  apply (slope_below _ (mu * squared d x y / 2) (G y _)). intros t T.
  rewrite (at_equal f (fun i => y i + 0 * _) y) by (intro; ring). now apply along_chord.
Qed.

Lemma support_up {d mu f} s x y : strongly_convex d mu f ->
  (forall t, f y + t * s <= f (fun i => y i + t * (x i - y i))) -> mu * squared d x y / 2 <= f x - f y - s.
Proof.
  intros C H. enough (s <= f x - f y - mu * squared d x y / 2) by lra.
  apply (nearly _ _ (mu * squared d x y / 2)). intros e E.
  assert (exists t, 0 < t /\ t < e /\ t < 1) as (t & T)
    by (exists (Rmin e 1 / 2); unfold Rmin; destruct Rle_dec; lra).
  exists t. split; [lra|]. pose proof (along_chord x y t C ltac:(lra)). specialize (H t).
  apply (Rmult_le_reg_l t); [lra|]. pose proof (Rmult_lt_0_compat t e). lra.
Qed.

Lemma kinked_up {d mu f g} : has_subgradient d f g -> strongly_convex d mu f -> curves_up d mu f g.
Proof.
  intros G C x y. apply (support_up _ x y C). intro t. refine (Rle_trans _ _ _ _ (G _ y)).
  generalize (g y). intro. clear. by_entries d.
Qed.

Lemma gradient_along {d f g} x v t : has_gradient d f g ->
  derivable_pt_lim (fun t => f (fun i => x i + t * v i)) t (dot d (g (fun i => x i + t * v i)) v).
Proof.
  intros G e E. destruct (G (fun i => x i + t * v i) v e E) as [r N]. exists r. intros h A B.
  refine (Rle_lt_trans _ _ _ (Req_le _ _ _) (N h A B)). do 3 f_equal. f_equal; apply at_equal; intro; ring.
Qed.

Lemma smooth_near {d L f g} x y s : has_gradient d f g -> lipschitz_map d L g -> s = 1 \/ s = -1 ->
  s * rise d f g x y <= L * squared d x y / 2.
Proof.
  intros G M Sign. set (v := fun i => x i - y i). set (z := fun t i => y i + t * v i).
  set (a := dot d (g y) v). set (b := L * dot d v v / 2).
  assert (D : forall t, slope (fun t => s * (f (z t) - a * t) - b * (t * t)) t
    (s * (dot d (g (z t)) v - a) - 2 * b * t)).
  { intro t. eapply eq_ind; [exact (slope_sub (slope_mul (slope_const s t)
      (slope_sub (gradient_along y v t G) (slope_mul (slope_const a t) (slope_var t))))
      (slope_mul (slope_const b t) (slope_mul (slope_var t) (slope_var t)))) | unfold z; ring]. }
  destruct (MVT_cor2 _ _ 0 1 Rlt_0_1 (fun t _ => D t)) as (t & E & T).
  rewrite (at_equal f (z 1) x), (at_equal f (z 0) y) in E by (intro; unfold z, v; ring).
  enough (Rabs (dot d (g (z t)) v - a) <= 2 * b * t) as H%either_side by (destruct Sign; subst s; lra).
  replace (dot d (g (z t)) v - a) with (dot d (fun i => g (z t) i - g y i) v)
    by (unfold a; generalize (g (z t)) (g y) v; clear; intros; by_entries d).
  apply (Rle_trans _ _ _ (holder_norm _ _ _)), (Rle_trans _ _ _ (Rmult_le_compat_r _ _ _ (norm_pos _ _) (M _ _))).
  rewrite (norm_scaled d t _ v), Rabs_pos_eq by (intros; unfold z; lra).
  unfold b. rewrite <- norm_square. lra.
Qed.

Lemma smooth_up {d L f g} : has_gradient d f g -> lipschitz_map d L g -> curves_up d (- L) f g.
Proof. intros G M x y. pose proof (smooth_near x y (-1) G M). lra. Qed.

Lemma smooth_down {d L f g} : has_gradient d f g -> lipschitz_map d L g -> curves_down d L f g.
Proof. intros G M x y. pose proof (smooth_near x y 1 G M). lra. Qed.

Lemma unit_step d : (1 <= d)%nat -> exists x y : vector, squared d x y = 1.
Proof.
  exists (Id 1), (fun _ => 0). rewrite (dot_ext d _ _ (Id 1) (Id 1)), dot_Id by (intros; lra || lia).
  reflexivity.
Qed.

Lemma constants_ordered {d mu L f g} : (1 <= d)%nat -> curves_up d mu f g -> curves_down d L f g -> mu <= L.
Proof. intros (x & y & E)%unit_step U D. specialize (U x y). specialize (D x y). rewrite E in *. lra. Qed.

Lemma smoothness_pos {d L g} : (1 <= d)%nat -> lipschitz_map d L g -> 0 <= L.
Proof.
  intros (x & y & E)%unit_step M. pose proof (Rle_trans _ _ _ (norm_pos _ _) (M x y)) as H.
  unfold norm in H. rewrite E, sqrt_1 in H. lra.
Qed.

Lemma steepness_pos {d G f} : (1 <= d)%nat -> lipschitz d G f -> 0 <= G.
Proof.
  intros (x & y & E)%unit_step M. pose proof (Rle_trans _ _ _ (Rabs_pos _) (M x y)) as H.
  unfold norm in H. rewrite E, sqrt_1 in H. lra.
Qed.

Lemma discriminant k c r : 0 <= k -> (forall t, t * c - k * t * t * c / 2 <= r) -> c <= 2 * k * r.
Proof.
  intros [K| <-] H.
  - refine (Rle_trans _ _ _ _ (Rmult_le_compat_l (2 * k) _ _ _ (H (/ k)))); [right; field|]; lra.
  - destruct (Req_dec c 0); [lra|]. specialize (H ((r + 1) / c)).
    assert ((r + 1) / c * c = r + 1) by now field. lra.
Qed.

Lemma interpolates {d mu L f g} x y : (1 <= d)%nat -> curves_up d mu f g -> curves_down d L f g ->
  squared d (g x) (g y) + mu * L * squared d x y
    - 2 * mu * dot d (fun i => g x i - g y i) (fun i => x i - y i) <= 2 * (L - mu) * rise d f g x y.
Proof.
  intros N U D. pose proof (constants_ordered N U D) as O.
  set (c := squared d (g x) (g y) + mu * mu * squared d x y
    - 2 * mu * dot d (fun i => g x i - g y i) (fun i => x i - y i)).
  enough (c <= 2 * (L - mu) * (rise d f g x y - mu * squared d x y / 2)) by (unfold c in *; lra).
  apply discriminant; [lra|]. intro t. set (z := fun i => x i - t * (g x i - g y i - mu * (x i - y i))).
  specialize (U z y). specialize (D z x). revert U D. generalize (f z) (f x) (f y). intros p q r U D.
  enough (t * c - (L - mu) * t * t * c / 2 + dot d (g y) (fun i => x i - y i) + mu * squared d x y / 2
    = mu * squared d z y / 2 + dot d (g y) (fun i => z i - y i)
    - L * squared d z x / 2 - dot d (g x) (fun i => z i - x i)) by lra.
  unfold c, z. generalize (g x) (g y). clear. intros. by_entries d.
Qed.

Lemma cocoercive {d mu L f g} x y : (1 <= d)%nat -> curves_up d mu f g -> curves_down d L f g ->
  squared d (g x) (g y) + mu * L * squared d x y <=
  (L + mu) * dot d (fun i => g x i - g y i) (fun i => x i - y i).
Proof.
  intros N U D. pose proof (Rplus_le_compat _ _ _ _ (interpolates x y N U D) (interpolates y x N U D)) as H.
  apply (Rmult_le_reg_l 2); [lra|]. apply (le_moved H). generalize (g x) (g y) (f x) (f y). clear. intros.
  by_entries d.
Qed.

Lemma change_bounded {d L g} x y : lipschitz_map d L g -> squared d (g x) (g y) <= L ^ 2 * squared d x y.
Proof. intro M. pose proof (to_squares _ _ (norm_pos _ _) (M x y)). rewrite <- !norm_square. lra. Qed.

Lemma rise_bounded {d G f} x y : lipschitz d G f -> f x - f y <= G * norm d (fun i => x i - y i).
Proof. intro M. exact (Rle_trans _ _ _ (Rle_abs _) (M x y)). Qed.

Lemma step_bounded {G f} x y : lipschitz 1 G f -> f x - f y <= G * Rabs (x 1%nat - y 1%nat).
Proof. rewrite <- sqrt_Rsqr_abs. apply (@rise_bounded 1). Qed.

Lemma steep_along {d G f} x v t : lipschitz d G f -> 0 < t ->
  f (fun i => x i + t * v i) <= f x + t * (G * norm d v).
Proof.
  intros M T. pose proof (rise_bounded (fun i => x i + t * v i) x M) as H.
  rewrite (norm_scaled d t _ v), Rabs_pos_eq in H by (intros; lra). lra.
Qed.

Lemma short_of {d G v} : dot d v v <= G * norm d v -> dot d v v <= G ^ 2.
Proof. rewrite <- norm_square. pose proof (pow2_ge_0 (G - norm d v)). lra. Qed.

Lemma gradient_bounded {d G f g} x : has_gradient d f g -> lipschitz d G f -> dot d (g x) (g x) <= G ^ 2.
Proof.
  intros D M. apply short_of, (slope_below _ 0 (D x _)). intros t T.
  rewrite (at_equal f (fun i => x i + 0 * _) x) by (intro; ring).
  pose proof (steep_along x (g x) t M). lra.
Qed.

Lemma subgradient_bounded {d G f g} x : has_subgradient d f g -> lipschitz d G f ->
  dot d (g x) (g x) <= G ^ 2.
Proof.
  intros D M. apply short_of. pose proof (steep_along x (g x) 1 M). specialize (D (fun i => x i + 1 * g x i) x).
  rewrite (dot_ext d _ _ (g x) (g x)) in D by (intros; lra). lra.
Qed.

Lemma value_ext {d mu f g} x y : curves_up d mu f g -> (forall i, (1 <= i <= d)%nat -> x i = y i) -> f x = f y.
Proof.
  intros U E. pose proof (U x y) as A. pose proof (U y x) as B. unfold dot in A, B.
  rewrite !sum_zero in A, B by (intros; rewrite E by trivial; ring). lra.
Qed.

Lemma norm_supported {d f g} y x c : has_subgradient d f g -> homogeneous f ->
  f y + c * dot d (g y) x - dot d (g y) y <= Rabs c * f x.
Proof. intros G H. rewrite <- H. refine (Rle_trans _ _ _ _ (G _ y)). generalize (g y). clear. intro. by_entries d. Qed.

Lemma norm_slope {d f g} x : has_subgradient d f g -> homogeneous f -> f x = dot d (g x) x.
Proof.
  intros G H. pose proof (norm_supported x x 0 G H). pose proof (norm_supported x x 2 G H).
  rewrite Rabs_pos_eq in * by lra. lra.
Qed.

Lemma norm_dual {d f g} x y : has_subgradient d f g -> homogeneous f -> Rabs (dot d (g y) x) <= f x.
Proof.
  intros G H. pose proof (norm_supported y x 1 G H) as A. pose proof (norm_supported y x (-1) G H) as B.
  rewrite Rabs_R1 in A. rewrite Rabs_left in B by lra. pose proof (norm_slope y G H). apply abs_lub; lra.
Qed.

(* Minimisers. *)
Lemma gap_pos {T} {f : T -> R} {x} : minimises f x -> forall y, 0 <= f y - f x.
Proof. intros M y. specialize (M y). lra. Qed.

Lemma of_number {f : R -> R} {x} : minimises f x -> minimises (fun y : vector => f (y 1%nat)) (fun _ => x).
Proof. intros M y. apply M. Qed.

Lemma gap_grows {d mu f x} : minimises f x -> strongly_convex d mu f ->
  forall y, mu * squared d y x / 2 <= f y - f x.
Proof.
  intros M C y. rewrite <- (Rminus_0_r (f y - f x)). apply (support_up 0 y x C). intro t.
  rewrite Rmult_0_r, Rplus_0_r. apply M.
Qed.

Lemma gap_dominates {d L f g x} : minimises f x -> 0 <= L -> curves_down d L f g ->
  forall y, dot d (g y) (g y) <= 2 * L * (f y - f x).
Proof.
  intros M P D y. apply (discriminant _ _ _ P). intro t. set (z := fun i => y i - t * g y i).
  specialize (D z y). specialize (M z).
  rewrite (dot_scaled d 1 (- t) (g y) (g y) (g y) (fun i => z i - y i)),
    (dot_scaled d (- t) (- t) (g y) (g y) (fun i => z i - y i) (fun i => z i - y i)) in D
    by (intros; unfold z; ring). lra.
Qed.

Lemma fermat {d f g x} : minimises f x -> has_gradient d f g -> forall i, (1 <= i <= d)%nat -> g x i = 0.
Proof.
  intros M G. apply dot_zero. pose proof (derivable_pt_lim_opp _ _ _ (G x (fun i => -1 * g x i))) as D.
  rewrite (dot_scaled d 1 (-1) (g x) (g x)) in D by (intros; ring).
  enough (- (1 * -1 * dot d (g x) (g x)) <= 0) by lra. apply (slope_below 0 0 D). intros t T.
  unfold opp_fct. rewrite (at_equal f (fun i => x i + 0 * _) x) by (intro; ring).
  specialize (M (fun i => x i + t * (-1 * g x i))). lra.
Qed.

Lemma mixed_gradient {d n} (w : vector) {f g} : (forall k, (1 <= k <= n)%nat -> has_gradient d (f k) (g k)) ->
  has_gradient d (fun x => sum 1 n (fun k => w k * f k x)) (fun x i => sum 1 n (fun k => w k * g k x i)).
Proof.
  intros G x v. replace (dot d _ v) with (sum 1 n (fun k => w k * dot d (g k x) v)).
  - revert G. by_range 1%nat n; intro G.
    + destruct n; [apply (slope_const 0) | lia].
    + apply (derivable_pt_lim_scal (fun t => f 1%nat _)), G. lia.
    + pose (h t k := w k * f k (fun i => x i + t * v i)).
      apply (derivable_pt_lim_ext _ _ _ _ (fun t => eq_sym (over_last Rplus 0 1 n (h t) In))).
      apply slope_add; [apply IH; intros | apply (derivable_pt_lim_scal (fun t => f (S n) _))]; apply G; lia.
  - rewrite (sum_out 1 n 1 d w (fun k i => g k x i * v i)) by trivial. apply over_ext. intros.
    rewrite (Rmult_comm _ (v i)). apply sum_scaled. intros. ring.
Qed.
