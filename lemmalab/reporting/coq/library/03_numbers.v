(* A relation depends only on the difference of its sides. *)
Lemma le_moved {a b c d} : a <= b -> b - a = d - c -> c <= d.
Proof. lra. Qed.

Lemma lt_moved {a b c d} : a < b -> b - a = d - c -> c < d.
Proof. lra. Qed.

Lemma eq_moved {a b c d : R} : a = b -> b - a = d - c -> c = d.
Proof. lra. Qed.

Lemma ne_moved {a b c d : R} : a <> b -> b - a = d - c -> c <> d.
Proof. lra. Qed.

Lemma power_moved {a b c d} : has_power a b -> a = c -> b = d -> has_power c d.
Proof. congruence. Qed.

Lemma weakly {x} : 0 <= x -> sign NonNeg x.
Proof. trivial. Qed.

Lemma positively {x} : 0 < x -> sign Pos x.
Proof. trivial. Qed.

Lemma strictly {x} : x <> 0 -> 0 <= 1 / x -> 0 < x.
Proof. intros N P. pose proof (Rinv_lt_0_compat x). lra. Qed.

Lemma apart {a b} : a <> b -> 0 < choose (b - a) (b - a) (- (b - a)).
Proof. unfold choose; destruct Rlt_dec; lra. Qed.

Lemma by_cases t {P : Prop} : (0 < t -> P) -> (t <= 0 -> P) -> P.
Proof. destruct (Rlt_le_dec 0 t); tauto. Qed.

Lemma abs_lub a b : a <= b -> - a <= b -> Rabs a <= b.
Proof. intros. apply Rabs_le. lra. Qed.

Lemma either_side {a b} : Rabs a <= b -> 1 * a <= b /\ -1 * a <= b.
Proof. unfold Rabs; destruct Rcase_abs; lra. Qed.

Lemma to_squares a b : 0 <= a -> a <= b -> a * a <= b * b.
Proof. intros. now apply Rmult_le_compat. Qed.

Lemma from_squares a b : 0 <= b -> a * a <= b * b -> a <= b.
Proof. intros B H. now apply Rsqr_incr_0_var. Qed.

Lemma whole_nat n : whole (INR n).
Proof. exists (Z.of_nat n). apply INR_IZR_INZ. Qed.

Lemma power_next a b : has_power a (b + 1) -> has_power a b -> power a (b + 1) = power a b * a.
Proof.
  intros _ [A|[[-> B]|[A [k ->]]]].
  - rewrite !(power_above _ A), Rmult_plus_distr_r, exp_plus, Rmult_1_l, exp_ln; trivial.
  - rewrite (@power_of_zero 0 (b + 1)); simpl; lra.
  - assert (P : forall n, power a (IZR n) = powerRZ a n).
    { intro n. assert (F : floor (IZR n) = IZR n) by (apply floor_is; simpl; lra). unfold power.
      destruct Rlt_dec; [lra|]. destruct Req_EM_T; [|lra]. now rewrite (eq_IZR _ _ F). }
    rewrite <- plus_IZR, !P, powerRZ_add by lra. simpl. ring.
Qed.

Lemma power_natural n a : power a (IZR (Z.of_nat n)) = a ^ n.
Proof.
  assert (F : floor (IZR (Z.of_nat n)) = IZR (Z.of_nat n)) by (apply floor_is; simpl; lra).
  unfold power. destruct Rlt_dec; [now rewrite <- INR_IZR_INZ, exp_multiple, exp_ln|].
  destruct Req_EM_T; [|lra]. now rewrite (eq_IZR _ _ F), pow_powerRZ.
Qed.

Lemma power_ratio p q a b : b * IZR (Z.of_nat q) = IZR (Z.of_nat (S p)) -> floor b <> b ->
  power a b = root q a ^ S p.
Proof.
  rewrite <- !INR_IZR_INZ. intros E N. unfold power, root. destruct Rlt_dec.
  - rewrite <- exp_multiple, <- E. f_equal. field. pose proof (lt_0_INR (S p) ltac:(lia)). nra.
  - destruct Req_EM_T; simpl; lra.
Qed.

Lemma root_two a : root 2 a = sqrt a.
Proof.
  unfold root. destruct Rlt_dec as [A|]; [|now rewrite sqrt_neg_0 by lra].
  rewrite <- (sqrt_pair A). f_equal. simpl. field.
Qed.

Lemma inv_times a b : inv (a * b) = inv a * inv b.
Proof. apply Rinv_mult. Qed.

Lemma inv_twice a : inv (inv a) = a.
Proof. apply Rinv_inv. Qed.

Lemma inv_of {a b} : a * b = 1 -> inv a = b.
Proof. intro H. assert (a <> 0) by nra. apply (Rmult_eq_reg_l a); trivial. rewrite H. now apply Rinv_r. Qed.

Lemma inv_weak {a} : sign NonNeg a -> sign NonNeg (inv a).
Proof. intros [A| <-]; [left; now apply Rinv_0_lt_compat | right; symmetry; apply Rinv_0]. Qed.

Lemma max_sign {a} b (z : bool) : sign (Signs false z true) a ->
  sign (Signs false z true) (Rmax a b) /\ sign (Signs false z true) (Rmax b a).
Proof. pose proof (Rmax_l a b). pose proof (Rmax_r b a). destruct z; simpl; lra. Qed.

Lemma min_sign s {a b} : sign s a -> sign s b -> sign s (Rmin a b).
Proof. unfold Rmin. now destruct Rle_dec. Qed.

Lemma choose_sign s c {a b} : sign s a -> sign s b -> sign s (choose c a b).
Proof. unfold choose. now destruct Rlt_dec. Qed.

Lemma power_weak {a} b : sign NonNeg a -> sign NonNeg (power a b).
Proof.
  unfold power, sign. destruct Rlt_dec; [left; apply exp_pos|]. intro. replace a with 0 by lra.
  destruct Req_EM_T; [|lra]. destruct (Int_part b); simpl; rewrite ?pow_i, ?Rinv_0 by lia; lra.
Qed.

Lemma root_weak n a : sign NonNeg (root n a).
Proof. unfold root, sign. destruct Rlt_dec; [left; apply exp_pos | lra]. Qed.
