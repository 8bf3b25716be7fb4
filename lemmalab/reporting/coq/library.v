(* Each exported file copies the paragraphs of this one that it needs, and no others.
   A paragraph is needed if a name that it defines is used. Definitions come first. *)

Require Import Reals Lra Lia.
From Interval Require Import Tactic.
Open Scope R_scope.

Definition whole (x : R) := exists k : Z, x = IZR k.

Definition floor (x : R) := IZR (Int_part x).

Definition choose (c a b : R) := if Rlt_dec 0 c then a else b.

(* The n-th root of a number that is not negative. *)
Definition root (n : nat) (x : R) := if Rlt_dec 0 x then exp (ln x / INR n) else 0.

(* a to the power b, wherever [has_power a b]. *)
Definition power (a b : R) := if Rlt_dec 0 a then exp (b * ln a) else
  if Req_EM_T b (floor b) then powerRZ a (Int_part b) else 0.

Definition has_power (a b : R) := 0 < a \/ (a = 0 /\ 0 <= b) \/ (a < 0 /\ whole b).

(* The sum of f 0, ..., f (n - 1). A vector is a function of its index. *)
Fixpoint total (n : nat) (f : nat -> R) := match n with O => 0 | S m => total m f + f m end.

Definition dot (n : nat) (x y : nat -> R) := total n (fun i => x i * y i).

(* The signs that a number may have, and their arithmetic. *)
Inductive signs := Signs (negative zero positive : bool).
Notation Never := (Signs false false false). Notation Any := (Signs true true true).
Notation Neg := (Signs true false false). Notation NonNeg := (Signs false true true).
Notation Zero := (Signs false true false). Notation NonZero := (Signs true false true).
Notation Pos := (Signs false false true). Notation NonPos := (Signs true true false).
Definition sign s x := match s with
  | Never => False | Neg => x < 0 | Zero => x = 0 | Pos => 0 < x
  | Any => True | NonNeg => 0 <= x | NonZero => x <> 0 | NonPos => x <= 0 end.
Definition allows (s : signs) x := let (n, z, p) := s in
  (x < 0 /\ n = true) \/ (x = 0 /\ z = true) \/ (0 < x /\ p = true).
Lemma sign_allows s x : sign s x <-> allows s x.
Proof. destruct s as [[] [] []], (Rtotal_order x 0); simpl; intuition (discriminate || lra). Qed.
Ltac by_signs := repeat match goal with s : signs |- _ => destruct s end;
  rewrite ?sign_allows; unfold allows; intros;
  repeat match goal with H : _ \/ _ |- _ => destruct H | H : _ /\ _ |- _ => destruct H end; subst.
Ltac by_bits := repeat match goal with b : bool |- _ => destruct b end; easy.
Ltac one_sign := first
  [ left; split; [nra|by_bits] | right; left; split; [nra|by_bits]
  | right; right; split; [nra|by_bits] ].
Definition within (s t : signs) := let (n, z, p) := s in let (m, y, q) := t in
  (implb n m && implb z y && implb p q)%bool.
Lemma weaken t {s x} : sign s x -> within s t = true -> sign t x.
Proof. by_signs; one_sign. Qed.

Lemma any x : sign Any x.
Proof. exact I. Qed.

Lemma cases (s : signs) x : let (n, z, p) := s in sign (Signs (negb n) (negb z) (negb p)) x \/ sign s x.
Proof. destruct s as [[] [] []]; simpl; lra. Qed.

Lemma both {s t x} : sign s x -> sign t x ->
  sign (let (n, z, p) := s in let (m, y, q) := t in Signs (n && m) (z && y) (p && q)) x.
Proof. by_signs; lra || one_sign. Qed.

Lemma never {s x} {P : Prop} : sign s x -> within s Never = true -> P.
Proof. intros H W. destruct (weaken Never H W). Qed.

Definition signs_times (s t : signs) := let (n, z, p) := s in let (m, y, q) := t in
  Signs (n && q || p && m) (z || y) (n && m || p && q).
Lemma times {s t x y} : sign s x -> sign t y -> sign (signs_times s t) (x * y).
Proof. unfold signs_times; by_signs; one_sign. Qed.

Definition signs_plus (s t : signs) := let (n, z, p) := s in let (m, y, q) := t in
  Signs (n || m) (z && y || n && q || p && m) (p || q).
Lemma plus {s t x y} : sign s x -> sign t y -> sign (signs_plus s t) (x + y).
Proof.
  unfold signs_plus; by_signs; try one_sign; destruct (Rtotal_order (x + y) 0) as [|[|]]; one_sign.
Qed.

Lemma negated {s x} : sign s x -> sign (let (n, z, p) := s in Signs p z n) (- x).
Proof. by_signs; one_sign. Qed.

Definition signs_square (s : signs) := let (n, z, p) := s in Signs false z (n || p).
Fixpoint signs_power s k := match k with
  | O => Pos | S O => s | S (S m) => signs_times (signs_square s) (signs_power s m) end.
Lemma raised k {s x} : sign s x -> sign (signs_power s k) (x ^ k).
Proof.
  intro H. assert (Q : sign (signs_square s) (x * x)).
  { revert H; unfold signs_square; by_signs; one_sign. }
  enough (sign (signs_power s k) (x ^ k) /\ sign (signs_power s (S k)) (x ^ S k)) by tauto.
  induction k as [|k [A B]]; split; [simpl; lra | now rewrite pow_1 | exact B |].
  replace (x ^ S (S k)) with (x * x * x ^ k) by (simpl; ring). exact (times Q A).
Qed.

Lemma number k : sign (match k with Z0 => Zero | Zpos _ => Pos | Zneg _ => Neg end) (IZR k).
Proof. destruct k; [reflexivity | now apply IZR_lt ..]. Qed.

Lemma ratio q {s x} : sign s x -> sign s (x / IZR (Zpos q)).
Proof. assert (0 < / IZR (Zpos q)) by now apply Rinv_0_lt_compat, IZR_lt. by_signs; one_sign. Qed.

(* The reciprocal, under a name that [ring] and [field] leave alone. *)
Definition inv x := / x.

Lemma inv_sign {s x} : sign s x -> within s NonZero = true -> sign s (inv x).
Proof.
  intros H W. pose proof (Rinv_r x (weaken NonZero H W)). revert H. unfold inv.
  by_signs; lra || one_sign.
Qed.

Lemma moved {s x y} : x = y -> sign s y -> sign s x.
Proof. now intros ->. Qed.

Lemma derive t x {s u y k} : sign s y -> sign u k ->
  (within u NonZero && within (signs_times s u) t)%bool = true -> k * x = y -> sign t x.
Proof.
  intros Y K [N W]%andb_prop E. apply (fun H => weaken t H W).
  refine (moved _ (times Y (inv_sign K N))). subst y. unfold inv. field. exact (weaken NonZero K N).
Qed.
Ltac identity := first [ring | field].
Ltac follows Y K := refine (derive _ _ Y K _ _); [reflexivity | identity].

Ltac linear := cbv [sign negb] in *; lra.

Lemma of_le {a b} : a <= b -> sign NonNeg (b - a).
Proof. simpl; lra. Qed.

Lemma of_lt {a b} : a < b -> sign Pos (b - a).
Proof. simpl; lra. Qed.

Lemma of_eq {a b} : a = b -> sign Zero (b - a).
Proof. simpl; lra. Qed.

Lemma of_ne {a b} : a <> b -> sign NonZero (b - a).
Proof. simpl; lra. Qed.

Lemma to_le {a b} : sign NonNeg (b - a) -> a <= b.
Proof. simpl; lra. Qed.

Lemma to_lt {a b} : sign Pos (b - a) -> a < b.
Proof. simpl; lra. Qed.

Lemma to_eq {a b} : sign Zero (b - a) -> a = b.
Proof. simpl; lra. Qed.

Lemma to_ne {a b} : sign NonZero (b - a) -> a <> b.
Proof. simpl; lra. Qed.

Lemma named (t : R) : exists x, t = x.
Proof. now exists t. Qed.

Lemma whole_cases k {x} : whole x -> sign NonNeg (IZR k - x) \/ sign NonNeg (x - IZR k - 1).
Proof.
  intros [n ->]. assert (n <= k \/ k + 1 <= n)%Z as [H%IZR_le|H%IZR_le] by lia;
  rewrite ?plus_IZR in H; simpl; lra.
Qed.

Lemma whole_number k : whole (IZR k).
Proof. now exists k. Qed.

Lemma whole_plus {x y} : whole x -> whole y -> whole (x + y).
Proof. intros [k ->] [n ->]. exists (k + n)%Z. now rewrite plus_IZR. Qed.

Lemma whole_times {x y} : whole x -> whole y -> whole (x * y).
Proof. intros [k ->] [n ->]. exists (k * n)%Z. now rewrite mult_IZR. Qed.

(* Each operation in terms of simpler ones. *)
Lemma div_is a b : a / b = a * inv b.
Proof. reflexivity. Qed.

Lemma max_is a b : Rmax a b = (a + b + Rabs (a - b)) / 2.
Proof. unfold Rmax, Rabs; destruct Rle_dec, Rcase_abs; lra. Qed.

Lemma min_is a b : Rmin a b = (a + b - Rabs (a - b)) / 2.
Proof. unfold Rmin, Rabs; destruct Rle_dec, Rcase_abs; lra. Qed.

Lemma sinh_is a : sinh a = (exp a - exp (- a)) / 2.
Proof. reflexivity. Qed.

Lemma cosh_is a : cosh a = (exp a + exp (- a)) / 2.
Proof. reflexivity. Qed.

Lemma tanh_is a : tanh a = 1 - 2 / (exp a ^ 2 + 1).
Proof. unfold tanh, sinh, cosh. rewrite exp_Ropp. pose proof (exp_pos a). field. nra. Qed.

Lemma tan_is a : tan a = sin a / cos a.
Proof. reflexivity. Qed.

Lemma abs_flip a : Rabs a = Rabs (- a).
Proof. now rewrite Rabs_Ropp. Qed.

Lemma exp_flip a : exp a = inv (exp (- a)).
Proof. unfold inv. now rewrite <- exp_Ropp, Ropp_involutive. Qed.

Lemma tanh_flip a : tanh a = - tanh (- a).
Proof. rewrite !tanh_is, exp_Ropp. pose proof (exp_pos a). field. nra. Qed.

(* Operations with a kink, on one side of it. *)
Lemma abs_above {a} : sign NonNeg a -> Rabs a = a.
Proof. exact (Rabs_pos_eq a). Qed.

Lemma abs_below {a} : sign NonPos a -> Rabs a = - a.
Proof. exact (Rabs_left1 a). Qed.

Lemma max_above {a b} : sign NonNeg (a - b) -> Rmax a b = a.
Proof. simpl; intro; apply Rmax_left; lra. Qed.

Lemma max_below {a b} : sign NonPos (a - b) -> Rmax a b = b.
Proof. simpl; intro; apply Rmax_right; lra. Qed.

Lemma min_above {a b} : sign NonNeg (a - b) -> Rmin a b = b.
Proof. simpl; intro; apply Rmin_right; lra. Qed.

Lemma min_below {a b} : sign NonPos (a - b) -> Rmin a b = a.
Proof. simpl; intro; apply Rmin_left; lra. Qed.

Lemma where_above {c} a b : sign Pos c -> choose c a b = a.
Proof. unfold choose; simpl; destruct Rlt_dec; lra. Qed.

Lemma where_below {c} a b : sign NonPos c -> choose c a b = b.
Proof. unfold choose; simpl; destruct Rlt_dec; lra. Qed.

Lemma floor_facts a : floor a <= a < floor a + 1.
Proof. unfold floor. pose proof (base_Int_part a). lra. Qed.

Lemma floor_rest a : exists r, floor a = a - r /\ sign NonNeg r /\ sign Pos (1 - r).
Proof. exists (a - floor a). pose proof (floor_facts a). simpl. lra. Qed.

Lemma floor_whole a : whole (floor a).
Proof. now exists (Int_part a). Qed.

Lemma floor_is k {a} : sign NonNeg (a - IZR k) -> sign Neg (a - IZR k - 1) -> floor a = IZR k.
Proof.
  pose proof (floor_facts a). pose proof (whole_cases k (floor_whole a)).
  pose proof (whole_cases (k - 1) (floor_whole a)). rewrite minus_IZR in *. simpl in *. lra.
Qed.

Lemma power_above {a} b : sign Pos a -> power a b = exp (b * ln a).
Proof. unfold power; simpl; destruct Rlt_dec; lra. Qed.

Lemma power_defined {a b} : sign NonNeg a -> sign NonNeg b -> has_power a b.
Proof. unfold has_power; simpl. intros [A|A] B; auto. Qed.

Lemma power_of_zero {a b} : sign Zero a -> sign Pos b -> power a b = 0.
Proof.
  unfold power, floor; simpl; intros -> B. destruct Rlt_dec; [lra|]. destruct Req_EM_T as [E|]; trivial.
  rewrite E in B. apply lt_IZR in B. destruct (Int_part b); try easy. apply pow_i. lia.
Qed.

Lemma power_to_zero a {b} : sign Zero b -> power a b = 1.
Proof.
  intros ->. assert (F : floor 0 = 0) by (apply floor_is; simpl; lra). unfold power.
  destruct Rlt_dec; [now rewrite Rmult_0_l, exp_0|]. destruct Req_EM_T; [|lra].
  now rewrite (eq_IZR _ _ F).
Qed.

(* What is true of each function's value. *)
Lemma inv_facts {a} : sign NonZero a -> inv a * a = 1.
Proof. exact (Rinv_l a). Qed.

Lemma sqrt_facts {a} : sign NonNeg a -> sqrt a ^ 2 = a /\ 0 <= sqrt a.
Proof. split; [now apply pow2_sqrt | apply sqrt_pos]. Qed.

Lemma exp_multiple n a : exp (INR n * a) = exp a ^ n.
Proof. rewrite <- Rpower_pow by apply exp_pos. unfold Rpower. now rewrite ln_exp. Qed.

Lemma root_facts n {a} : sign NonNeg a -> root (S n) a ^ S n = a /\ 0 <= root (S n) a.
Proof.
  unfold root, sign; destruct Rlt_dec; [|simpl; lra]. split; [|left; apply exp_pos].
  rewrite <- exp_multiple. rewrite <- (exp_ln a) at 2 by easy. f_equal. field. now apply not_0_INR.
Qed.

Lemma abs_facts a : Rabs a * Rabs a = a * a /\ - Rabs a <= a <= Rabs a.
Proof. unfold Rabs; destruct Rcase_abs; lra. Qed.

Lemma exp_facts a : 0 < exp a /\ 1 + a <= exp a /\ exp a * (1 - a) <= 1.
Proof.
  pose proof (exp_pos a). pose proof (exp_ineq1_le a). pose proof (exp_ineq1_le (- a)).
  assert (exp a * exp (- a) = 1) by now rewrite <- exp_plus, Rplus_opp_r, exp_0. nra.
Qed.

Lemma log_facts {a} : sign Pos a -> 1 + ln a <= a /\ a * (1 - ln a) <= 1.
Proof. intro. pose proof (exp_facts (ln a)) as F. rewrite exp_ln in F by easy. lra. Qed.

Lemma log_known {a} : sign Pos a -> sign NonNeg (ln a - 1 + inv a).
Proof. intro A. pose proof (log_facts A). pose proof (Rinv_r a). unfold inv. simpl in *. nra. Qed.

Lemma wave_facts a : -1 <= sin a <= 1 /\ -1 <= cos a <= 1 /\ sin a * sin a + cos a * cos a = 1.
Proof. exact (conj (SIN_bound a) (conj (COS_bound a) (sin2_cos2 a))). Qed.

Lemma pi_facts : 333 / 106 < PI < 355 / 113.
Proof. split; interval. Qed.

Lemma power_facts {a} b : sign Pos a -> 0 < power a b.
Proof. intro A. rewrite (power_above b A). apply exp_pos. Qed.

(* [exp l = n] pairs a positive number with its logarithm. *)
Lemma pair_times {l m a b} : exp l = a -> exp m = b -> exp (l + m) = a * b.
Proof. intros <- <-. apply exp_plus. Qed.

Lemma pair_power k {l a} : exp l = a -> exp (IZR (Z.of_nat k) * l) = a ^ k.
Proof. intros <-. rewrite <- INR_IZR_INZ. apply exp_multiple. Qed.

Lemma pair_logs {l m a b} : exp l = a -> exp m = b -> a = b -> l = m.
Proof. intros <- <-. apply exp_inv. Qed.

Lemma pair_values {l m a b} : exp l = a -> exp m = b -> l = m -> a = b.
Proof. now intros <- <- ->. Qed.

Lemma pair_signs {l m a b} s : exp l = a -> exp m = b -> sign s (l - m) <-> sign s (a - b).
Proof.
  intros <- <-. rewrite !sign_allows. pose proof (exp_increasing l m). pose proof (exp_increasing m l).
  assert (l = m -> exp l = exp m) by congruence.
  destruct s, (Rtotal_order l m) as [|[|]]; simpl; intuition lra.
Qed.

Lemma sqrt_pair {a} : sign Pos a -> exp (ln a * (1 / 2)) = sqrt a.
Proof. intro. rewrite <- Rpower_sqrt by easy. unfold Rpower. f_equal. field. Qed.

Lemma root_pair n {a} : sign Pos a -> exp (ln a * (1 / IZR (Z.of_nat n))) = root n a.
Proof.
  unfold root, sign; destruct Rlt_dec; [|easy]. rewrite INR_IZR_INZ. intro. f_equal. lra.
Qed.

(* One step of Cholesky's factorisation. *)
Lemma pivot a : 0 <= a -> exists l r, 0 <= l /\ a = l * l /\ forall b c,
  (forall t, 0 <= a * t * t + 2 * b * t + c) -> b = l * (b * r) /\ 0 <= c - b * r * (b * r).
Proof.
  intros [A| <-].
  - pose proof (sqrt_lt_R0 a A) as L. rewrite <- (sqrt_sqrt a) by lra. revert L. generalize (sqrt a).
    intros l L. exists l, (/ l). repeat split; [lra | field; lra |].
    eapply Rle_trans; [apply (H (- b / (l * l))) | right; field; lra].
  - exists 0, 0. repeat split; try lra; [|specialize (H 0); lra].
    destruct (Req_dec b 0); [lra|]. specialize (H (- (c + 1) / (2 * b))).
    replace (2 * b * (- (c + 1) / (2 * b))) with (- (c + 1)) in H by now field. lra.
Qed.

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

Lemma smooth {f y a} : slope f y a -> steady f y.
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
  - intros y [[P| <-] [Q| ->]]; trivial. exact (smooth (D y (conj P Q))).
  - intros y _. exact (smooth (slope_var y)).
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
    try (intros; try eapply smooth; apply D, B; lra); refine (moved _ (S y (B y _))); lra.
Qed.

Lemma dot_square d x : 0 <= dot d x x.
Proof. unfold dot; induction d; simpl; nra. Qed.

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
    try (intros; try eapply smooth; apply D; lra).
  pose proof (pow_le y n). pose proof (Rinv_0_lt_compat (1 + y)). unfold inv.
  rewrite Z, Rplus_0_l. repeat apply Rmult_le_pos; lra.
Qed.

Lemma dot_none x y : dot 0 x y = 0.
Proof. reflexivity. Qed.

Lemma dot_next n x y : dot (S n) x y = dot n x y + x n * y n.
Proof. reflexivity. Qed.
