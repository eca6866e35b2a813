// Mortar shells fly in small steps: nothing but float arithmetic on locals and globals.
$Gravity = -20;
$Drag = 0.002;
function range(%speed, %rise)
{
   %vx = %speed;
   %vz = %rise;
   while (%z >= 0)
   {
      %vx -= %vx * $Drag;
      %vz = %vz * (1 - $Drag) + $Gravity * 0.01;
      %x += %vx * 0.01;
      %z += %vz * 0.01;
      if (%z > %top && %vz > 0)
         %top = %z;
   }
   return %x + %top;
}
for ($shot = 0; $shot < 4000; $shot++)
   $sum += range(60 + $shot % 17, 40 + $shot % 29) / 1000;
echo($sum);
