Example ends f : sum 2 4 f = f 2%nat + f 3%nat + f 4%nat /\ sum 3 2 f = 0 /\ product 3 2 f = 1 /\
  maximum 1 2 f = Rmax (f 1%nat) (f 2%nat) /\ minimum 0 0 f = f 0%nat.
Proof. repeat split. Qed.

Example order_three A : let a i j := A (Z.to_nat i) (Z.to_nat j) in det 3 A =
  a 1%Z 1%Z * (a 2%Z 2%Z * a 3%Z 3%Z - a 2%Z 3%Z * a 3%Z 2%Z)
  - a 1%Z 2%Z * (a 2%Z 1%Z * a 3%Z 3%Z - a 2%Z 3%Z * a 3%Z 1%Z)
  + a 1%Z 3%Z * (a 2%Z 1%Z * a 3%Z 2%Z - a 2%Z 2%Z * a 3%Z 1%Z).
Proof. cbv - [Rplus Rmult Rminus Ropp IZR]. ring. Qed.

Ltac worked_out := cbv - [Rplus Rmult Rminus Ropp Rle IZR].
Definition M := headed (headed 2 (fun _ => 1)) (fun _ => headed 1 (fun _ => 2)).

Example eigenvalues : eigmax 2 M = 3 /\ eigmin 2 M = 1.
Proof.
  assert (D : (1 <= 2)%nat) by lia.
  pose proof (rayleigh 2 M (fun _ => 1) D) as T. pose proof (rayleigh_min 2 M (headed 1 (fun _ => -1)) D) as B.
  assert (eigmax 2 M <= 3 /\ 1 <= eigmin 2 M) as H.
  { split; [apply eigmax_le | apply eigmin_ge]; trivial; intro v; worked_out;
    pose proof (pow2_ge_0 (v 1%nat - v 2%nat)); pose proof (pow2_ge_0 (v 1%nat + v 2%nat)); lra. }
  revert T B H. generalize (eigmax 2 M) (eigmin 2 M). worked_out. intros. lra.
Qed.

(* Half the squared norm is 1-strongly convex and 1-smooth in each dimension, and least at 0. *)
Example quadratic d : let f x := dot d x x / 2 in
  has_gradient d f (fun x => x) /\ has_subgradient d f (fun x => x) /\ strongly_convex d 1 f /\
  lipschitz_map d 1 (fun x => x) /\ minimises f (fun _ => 0).
Proof.
  intro f. unfold f. repeat split.
  - intros x v. apply (derivable_pt_lim_ext (fun t => dot d x x / 2 + dot d x v * t + dot d v v / 2 * (t * t))).
    + intro. by_entries d.
    + eapply eq_ind; [exact (slope_add (slope_add (slope_const _ 0) (slope_mul (slope_const _ 0) (slope_var 0)))
        (slope_mul (slope_const _ 0) (slope_mul (slope_var 0) (slope_var 0)))) | cbv beta; lra].
  - intros x y. apply (le_moved (Rmult_le_pos (/ 2) _ ltac:(lra) (dot_square d (fun i => x i - y i)))). by_entries d.
  - intros x y t _. right. unfold norm. rewrite pow2_sqrt by apply dot_square. by_entries d.
  - intros x y. lra.
  - intro y. pose proof (dot_square d y). unfold dot at 1. rewrite sum_zero; intros; lra.
Qed.

(* The absolute value of the first entry is a monotone norm in one dimension, with a kink. *)
Example kinked : let f x := Rabs (x 1%nat) in
  lipschitz 1 1 f /\ homogeneous f /\ monotone 1 f /\ strongly_convex 1 0 f /\
  has_subgradient 1 f (fun x _ => if Rcase_abs (x 1%nat) then -1 else 1).
Proof.
  intro f. unfold f. repeat split.
  - intros x y. rewrite Rmult_1_l. apply (Rle_trans _ _ _ (Rabs_triang_inv2 _ _)). right. symmetry. apply sqrt_Rsqr_abs.
  - intros c x. apply Rabs_mult.
  - intros x y P Q. specialize (P 1%nat ltac:(lia)). specialize (Q 1%nat ltac:(lia)). rewrite !Rabs_pos_eq; lra.
  - intros x y t T. apply (Rle_trans _ _ _ (Rabs_triang _ _)). rewrite !Rabs_mult, (Rabs_pos_eq t), (Rabs_pos_eq (1 - t)); lra.
  - intros x y. unfold dot. rewrite over_one. unfold Rabs. repeat destruct Rcase_abs; lra.
Qed.
