#define PIXEL 1
#define love_MaxCanvases gl_MaxDrawBuffers
#define love_PixelCoord vec2(gl_FragCoord.x, gl_FragCoord.y * love_ScreenSize.z + love_ScreenSize.w)

// The picture being drawn stands in for the video's frame.
#define VideoTexel(uv) texture2D(MainTex, uv)
