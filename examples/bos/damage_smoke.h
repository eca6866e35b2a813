// Smoke that thickens as the unit is hurt. Define SMOKE_PIECE before including this.
#ifndef DAMAGE_SMOKE_H
#define DAMAGE_SMOKE_H

DamageSmoke()
{
	var health;
	while (get BUILD_PERCENT_LEFT)
	{
		sleep 500;
	}
	while (TRUE)
	{
		health = get HEALTH;
		if (health < 30)
		{
			emit-sfx SFXTYPE_BLACKSMOKE from SMOKE_PIECE;
		}
		else if (health < 60)
		{
			emit-sfx SFXTYPE_WHITESMOKE from SMOKE_PIECE;
		}
		sleep 200 + health * 20;
	}
}

#endif
