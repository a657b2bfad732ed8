"""Networks whose first layer is Gaussians, and their rivalry with the sigmoid net."""
