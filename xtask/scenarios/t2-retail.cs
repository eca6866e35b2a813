// Starts a Tribes 2 server from the game's own scripts, which `--beneath` supplies.

$HostGameType = "LAN";
exec("scripts/serverDefaults.cs");
exec("scripts/message.cs");
exec("scripts/hud.cs");
exec("scripts/inventoryHud.cs");
exec("scripts/loadingGui.cs");
exec("scripts/targetManager.cs");
exec("scripts/centerPrint.cs");
exec("scripts/server.cs");
CreateServer("Katabatic", "CTF");
