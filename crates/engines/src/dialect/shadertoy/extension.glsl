uniform mat4 iViewMatrix;
uniform vec4 iMouseButton;
uniform highp sampler2D iKeyboard;

bool isKeyDown(int key) { return texelFetch(iKeyboard, ivec2(key, 0), 0).r > 0.0; }
bool isKeyPressed(int key) { return texelFetch(iKeyboard, ivec2(key, 1), 0).r > 0.0; }
bool isKeyToggled(int key) { return texelFetch(iKeyboard, ivec2(key, 2), 0).r > 0.0; }
bool isKeyReleased(int key) { return false; }
