<?xml version="1.0" encoding="UTF-8"?>
<!-- Grass under a sky dome. The bean classes take their textures from native types. -->
<beans version="1">
  <settings tonemap="none"/>
  <bean id="grass" class="noise">
    <property name="colors" value="#2C5A1C, #4A8A2C, #86B347"/>
    <property name="octaves" value="5"/>
    <property name="anisotropy" value="8"/>
  </bean>
  <bean id="meadow" class="GPlane" scope="prototype">
    <property name="m_lpTexture" ref="grass"/>
    <property name="m_fLength" value="1200"/>
    <property name="m_fWidth" value="1200"/>
  </bean>
  <bean id="dome" class="GGlobe" scope="prototype">
    <property name="m_lpTexture">
      <bean class="gradient">
        <property name="colors" value="#1F4FA8, #2A62BE, #4585DA, #7DB2EC, #DDEBF7"/>
        <property name="wrap" value="clamp"/>
      </bean>
    </property>
    <property name="m_fRadius" value="600"/>
    <property name="m_dAlfa" value="10"/>
    <property name="m_dBeta" value="10"/>
  </bean>
  <bean id="outdoors" class="GView">
    <property name="m_lpModels">
      <list>
        <ref bean="meadow"/>
        <ref bean="dome"/>
      </list>
    </property>
  </bean>
</beans>
