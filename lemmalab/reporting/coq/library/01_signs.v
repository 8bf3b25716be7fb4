Definition whole (x : R) := exists k : Z, x = IZR k.

Definition floor (x : R) := IZR (Int_part x).

Definition choose (c a b : R) := if Rlt_dec 0 c then a else b.

(* The n-th root of a number that is not negative. *)
Definition root (n : nat) (x : R) := if Rlt_dec 0 x then exp (ln x / INR n) else 0.

(* a to the power b, wherever [has_power a b]. *)
Definition power (a b : R) := if Rlt_dec 0 a then exp (b * ln a) else
  if Req_EM_T b (floor b) then powerRZ a (Int_part b) else 0.

Definition has_power (a b : R) := 0 < a \/ (a = 0 /\ 0 <= b) \/ (a < 0 /\ whole b).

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
Proof.
  destruct s as [[] [] []]; simpl; (split; [|intros [[]|[[]|[]]]; discriminate || lra]);
  destruct (Rtotal_order x 0) as [|[|]]; auto; intro; exfalso; lra.
Qed.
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

(* On a long polynomial, [lra] is several times quicker than the others. *)
Ltac identity := first [clear; lra | ring | field].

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
