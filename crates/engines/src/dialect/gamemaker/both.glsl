#define _YY_HLSL11_ 1
#define LOWPREC lowp
