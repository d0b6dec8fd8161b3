"""The classical systems, which rank whole pages by Hessian-affine keypoints and SIFT."""
