(* Signs and bounds of functions, and identities between them. *)
Lemma log_sign {s a} : sign Pos a -> sign s (a - 1) -> sign s (ln a).
Proof. intros A H. rewrite <- (Rminus_0_r (ln a)). now apply (pair_signs s (exp_ln a A) exp_0). Qed.

Lemma atan_sign {s a} : sign s a -> sign s (atan a).
Proof.
  pose proof (atan_increasing a 0) as A. pose proof (atan_increasing 0 a) as B.
  rewrite atan_0 in *. by_signs; rewrite ?atan_0; try specialize (A H); try specialize (B H); one_sign.
Qed.

Lemma base_sign n {s r a} : r ^ S n = a /\ 0 <= r -> sign s a -> sign s r.
Proof.
  intros [<- [P| <-]]; [pose proof (pow_lt r (S n) P) | rewrite pow_i by lia; easy].
  by_signs; lra || one_sign.
Qed.

Lemma inv_above {a h} : sign Pos a -> a <= h -> inv h <= inv a.
Proof. apply Rinv_le_contravar. Qed.

Lemma log_below {a h} : sign Pos a -> a <= h -> ln a <= ln h.
Proof. intros A [H| <-]; [left; now apply ln_increasing | lra]. Qed.

Lemma powers_rise n x y : 0 <= x < y -> x ^ S n < y ^ S n.
Proof. intro. induction n; [lra|]. pose proof (pow_le x (S n)). simpl in *. nra. Qed.

Lemma root_below n h {a r} : r ^ S n = a /\ 0 <= r -> a <= h ^ S n -> 0 <= h -> r <= h.
Proof.
  intros [<- _] A H. apply Rnot_lt_le. intro. pose proof (powers_rise n h r). lra.
Qed.

Lemma same_powers n {a b} : sign NonNeg a -> sign NonNeg b -> a ^ S n = b ^ S n -> a = b.
Proof. pose proof (powers_rise n a b). pose proof (powers_rise n b a). unfold sign. lra. Qed.

Lemma by_squares z {a b} : sign NonNeg a ->
  sign (Signs false z true) (a ^ 2 - b ^ 2) -> sign (Signs false z true) (a - b).
Proof. destruct z; simpl; nra. Qed.

Lemma Rle_or_le a b : a <= b \/ b <= a.
Proof. lra. Qed.

Lemma cancel q {i a b p} : sign NonZero i -> a = b -> i * p - q * (a - b) = 0 -> p = 0.
Proof. intros N -> E. apply (Rmult_eq_reg_l i); [lra | exact N]. Qed.

Ltac bounded := cbv [sign inv]; intros;
  first [interval | interval with (i_prec 128) | interval with (i_prec 1100)].

Ltac unrooted := repeat rewrite <- root_pair by (unrooted; bounded);
  cbv [Z.of_nat Pos.of_succ_nat Pos.succ].

(* Derivatives, continuity and the mean value theorem. *)
Notation slope := derivable_pt_lim.

Lemma slope_var y : slope (fun x => x) y 1.
Proof. apply derivable_pt_lim_id. Qed.

Lemma slope_const c y : slope (fun _ => c) y 0.
Proof. apply derivable_pt_lim_const. Qed.

Lemma slope_add {f g y a b} : slope f y a -> slope g y b -> slope (fun x => f x + g x) y (a + b).
Proof. apply derivable_pt_lim_plus. Qed.

Lemma slope_sub {f g y a b} : slope f y a -> slope g y b -> slope (fun x => f x - g x) y (a - b).
Proof. apply derivable_pt_lim_minus. Qed.

Lemma slope_mul {f g y a b} : slope f y a -> slope g y b ->
  slope (fun x => f x * g x) y (a * g y + f y * b).
Proof. apply derivable_pt_lim_mult. Qed.

Lemma slope_of {f y a} g {b} : slope f y a -> slope g (f y) b -> slope (fun x => g (f x)) y (b * a).
Proof. apply derivable_pt_lim_comp. Qed.

Lemma slope_neg u : slope Ropp u (-1).
Proof. exact (derivable_pt_lim_opp _ _ _ (slope_var u)). Qed.

Lemma slope_raise n u : slope (fun x => x ^ S n) u (IZR (Z.of_nat (S n)) * u ^ n).
Proof. rewrite <- INR_IZR_INZ. apply (derivable_pt_lim_pow u (S n)). Qed.

Lemma slope_inv {u} : sign NonZero u -> slope inv u (- inv u ^ 2).
Proof.
  intro U. replace (- inv u ^ 2) with ((0 * u - 1 * 1) / u²) by now unfold inv, Rsqr; field.
  apply (derivable_pt_lim_ext (fun x => 1 / x)); [intro; apply Rmult_1_l|].
  exact (derivable_pt_lim_div _ _ u _ _ (slope_const 1 u) (slope_var u) U).
Qed.

Lemma slope_sqrt {u} : sign Pos u -> slope sqrt u (1 / 2 * inv (sqrt u)).
Proof.
  intro U. pose proof (sqrt_lt_R0 u U).
  replace (1 / 2 * inv (sqrt u)) with (/ (2 * sqrt u)) by (unfold inv; field; lra).
  now apply derivable_pt_lim_sqrt.
Qed.

Lemma slope_root n {u} : sign Pos u ->
  slope (root n) u (root n u * (inv u * (1 / IZR (Z.of_nat n)))).
Proof.
  intro U. rewrite <- (root_pair n U). set (c := 1 / _).
  apply (derivable_pt_lim_locally_ext (fun x => exp (ln x * c)) _ u 0 (u + 1)).
  - simpl in U; lra.
  - intros z Z. now apply root_pair.
  - refine (slope_of exp _ (derivable_pt_lim_exp _)).
    apply derivable_pt_lim_scal_right. now apply derivable_pt_lim_ln.
Qed.

Lemma slope_atan u : slope atan u (inv (1 + u ^ 2)).
Proof. apply derivable_pt_lim_atan. Qed.

Notation steady := continuity_pt.

Lemma slope_steady {f y a} : slope f y a -> steady f y.
Proof. intro H. apply derivable_continuous_pt. now exists a. Qed.

Lemma steady_add {f g y} : steady f y -> steady g y -> steady (fun x => f x + g x) y.
Proof. apply continuity_pt_plus. Qed.

Lemma steady_sub {f g y} : steady f y -> steady g y -> steady (fun x => f x - g x) y.
Proof. apply continuity_pt_minus. Qed.

Lemma steady_mul {f g y} : steady f y -> steady g y -> steady (fun x => f x * g x) y.
Proof. apply continuity_pt_mult. Qed.

Lemma steady_of {f y} g : steady f y -> steady g (f y) -> steady (fun x => g (f x)) y.
Proof. apply continuity_pt_comp. Qed.

Lemma mean_value f g a b : a < b -> steady f a -> steady f b ->
  (forall y, a < y < b -> slope f y (g y)) -> exists y, a < y < b /\ f b = f a + (b - a) * g y.
Proof.
  intros L A B D.
  destruct (MVT f id a b (fun y Y => exist _ (g y) (D y Y)) (fun y _ => derivable_pt_id y) L)
    as [y [Y E]].
  - intros y [[P| <-] [Q| ->]]; trivial. exact (slope_steady (D y (conj P Q))).
  - intros y _. exact (slope_steady (slope_var y)).
  - exists y. rewrite derive_pt_id in E. unfold id in E. simpl in E. lra.
Qed.

(* f does not fall as its argument moves from a to x, in the direction d. *)
Lemma rising f g d a x s t z r : d = 1 \/ d = -1 ->
  (within s NonNeg && within (signs_plus t (signs_times s (Signs false z true))) r)%bool = true ->
  steady f x -> sign s (d * (x - a)) -> steady f a /\ sign t (f a) ->
  (forall y, sign Pos (d * (y - a)) -> sign Pos (d * (x - y)) ->
    slope f y (g y) /\ sign (Signs false z true) (d * g y)) -> sign r (f x).
Proof.
  intros D [N W]%andb_prop X S [A T] B. apply (fun H => weaken r H W).
  enough (exists k, sign (Signs false z true) k /\ f x = f a + d * (x - a) * k) as [k [K E]]
    by exact (moved E (plus T (times S K))).
  destruct (weaken NonNeg S N) as [P|P].
  - destruct D; subst d; [destruct (mean_value f g a x) as [y Y] | destruct (mean_value f g x a) as [y Y]];
      trivial; try lra; try (intros; apply B; simpl; lra);
      (eexists; split; [apply (B y); simpl|]; lra).
  - exists 1. replace x with a by (destruct D; subst d; lra). destruct z; simpl; lra.
Qed.

Lemma taylor_start v {s} : sign s (v + 0) -> sign s v.
Proof. now rewrite Rplus_0_r. Qed.

Lemma taylor_step f g (inside : R -> Prop) c x {s rest} :
  (forall y, c <= y <= x \/ x <= y <= c -> inside y) -> (forall y, inside y -> slope f y (g y)) ->
  (forall y, inside y -> sign s (f c + (g y * (x - c) + rest))) -> sign s (f x + rest).
Proof.
  intros B D S. destruct (Rtotal_order c x) as [L|[<-|L]];
    [destruct (mean_value f g c x L) as [y Y] | refine (moved _ (S c (B c _))); lra
    | destruct (mean_value f g x c L) as [y Y]];
    try (intros; try eapply slope_steady; apply D, B; lra); refine (moved _ (S y (B y _))); lra.
Qed.

(* Taylor's polynomials of ln (1 + x) lie above and below it in turn. *)
Fixpoint log_rest n x := match n with
  | O => ln (1 + x) | S m => inv (IZR (Z.of_nat (S m))) * x ^ S m - log_rest m x end.
Lemma log1p_known n {a} : sign Pos a -> sign NonNeg (log_rest n a).
Proof.
  assert (D : forall y, 0 <= y -> slope (log_rest n) y (y ^ n * inv (1 + y))).
  { intros y Y. induction n; (eapply eq_ind; [first
      [ exact (slope_sub (slope_mul (slope_const _ y) (slope_raise n y)) IHn)
      | exact (slope_of ln (slope_add (slope_const 1 y) (slope_var y))
          (derivable_pt_lim_ln (1 + y) ltac:(lra))) ]|]);
    cbv beta; unfold inv; rewrite <- ?INR_IZR_INZ; cbn [pow]; field; [lra|].
    split; [lra | now apply not_0_INR]. }
  assert (Z : log_rest n 0 = 0).
  { clear. induction n; cbn [log_rest pow]; [rewrite Rplus_0_r; apply ln_1 | lra]. }
  unfold sign. intro A.
  destruct (mean_value (log_rest n) (fun y => y ^ n * inv (1 + y)) 0 a A) as (y & Y & ->);
    try (intros; try eapply slope_steady; apply D; lra).
  pose proof (pow_le y n). pose proof (Rinv_0_lt_compat (1 + y)). unfold inv.
  rewrite Z, Rplus_0_l. repeat apply Rmult_le_pos; lra.
Qed.
